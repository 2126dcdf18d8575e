// SVG charts: a row of panels, each a bar chart, a line chart or a polar plot.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

struct Bar {
  std::string name;
  double value;
  double whisker;
};

struct Line {
  std::string name;
  std::vector<Vec2d> points;
};

struct Axis {
  std::string title;
  bool is_logarithmic = false;
};

class Chart {
 public:
  explicit Chart(std::string title) : title_(std::move(title)) {}

  void add_bars(std::string_view title, const std::vector<Bar>& bars);
  // A logarithmic axis leaves out points that are not above zero.
  void add_lines(std::string_view title, const Axis& x, const Axis& y, std::vector<Line> lines);

  // A polar plot, shaded by the log of `level(radius, bearing)`. `marks` are offsets east and south of its centre.
  void add_polar_plot(std::string_view title, double max_radius, std::string_view unit, const std::vector<Vec2d>& marks,
                      const std::function<double(double, double)>& level);

  [[nodiscard]] std::string svg() const;

 private:
  void add_panel(std::string_view title, const std::string& contents);

  std::string title_;
  std::string panels_;
  int panel_count_ = 0;
};

}  // namespace spindrift
