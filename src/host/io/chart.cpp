#include "host/io/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/angles.h"
#include "host/io/json.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// A panel, and the plot within it, in pixels.
constexpr double kPanelWidth = 520;
constexpr double kPanelHeight = 380;
constexpr double kLeft = 80;
constexpr double kRight = 420;
constexpr double kTop = 70;
constexpr double kBottom = 330;

// Okabe and Ito's colours, which colour-blind readers can tell apart, then Tol's wine and olive.
const char* colour(std::size_t index) {
  constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
                                "#56b4e9", "#777777", "#000000", "#882255", "#999933"};
  return kColours[index % kColours.size()];
}

std::string xml_escaped(std::string_view text) {
  std::string result;
  for (const char character : as_utf8(text)) {
    if (character == '<' || character == '>' || character == '&') {
      result += fmt::format("&#{};", static_cast<int>(character));
    } else {
      result += static_cast<unsigned char>(character) < ' ' ? ' ' : character;  // XML has no control characters
    }
  }
  return result;
}

std::string label(const Vec2d& at, std::string_view text, std::string_view anchor, std::string_view style = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", at.x, at.y, anchor, style,
                     xml_escaped(text));
}

std::string svg_polyline(const std::vector<Vec2d>& points, std::string_view paint, double width = 1) {
  std::string list;
  for (const Vec2d& point : points) list += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='{}'/>\n", list, paint, width);
}

// Maps values to pixels, over a range widened to round numbers. A linear scale starts at zero.
class Scale {
 public:
  Scale(bool is_logarithmic, const std::vector<double>& values, double first_pixel, double last_pixel)
      : is_logarithmic_(is_logarithmic), first_pixel_(first_pixel), last_pixel_(last_pixel) {
    const double min_value = values.empty() ? 1 : *std::ranges::min_element(values);
    const double max_value = values.empty() ? 1 : *std::ranges::max_element(values);
    if (is_logarithmic) {
      first_ = std::floor(std::log10(min_value));
      steps_ = static_cast<int>(std::floor(std::log10(max_value)) + 1 - first_);
      return;
    }
    const double extent = max_value > 0 ? max_value : 1;
    step_ = std::pow(10, std::floor(std::log10(extent / 2)));
    step_ *= extent / step_ > 12 ? 5 : extent / step_ > 6 ? 2 : 1;
    steps_ = static_cast<int>(std::ceil(extent / step_));
  }

  [[nodiscard]] double pixel(double value) const {
    const double steps = is_logarithmic_ ? std::log10(value) - first_ : value / step_;
    return first_pixel_ + (last_pixel_ - first_pixel_) * steps / steps_;
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int i = 0; i <= steps_; ++i) values.push_back(is_logarithmic_ ? std::pow(10, first_ + i) : i * step_);
    return values;
  }

 private:
  bool is_logarithmic_;
  double first_pixel_, last_pixel_;
  double first_ = 0;
  double step_ = 1;
  int steps_ = 1;
};

std::string vertical_grid_lines(const Scale& scale) {
  std::string svg;
  for (const double tick : scale.ticks()) {
    const double x = scale.pixel(tick);
    svg +=
        svg_polyline({{x, kTop}, {x, kBottom}}, "#ddd") + label({x, kBottom + 16}, fmt::format("{:g}", tick), "middle");
  }
  return svg;
}

std::string horizontal_grid_lines(const Scale& scale) {
  std::string svg;
  for (const double tick : scale.ticks()) {
    const double y = scale.pixel(tick);
    svg +=
        svg_polyline({{kLeft, y}, {kRight, y}}, "#ddd") + label({kLeft - 6, y + 4}, fmt::format("{:g}", tick), "end");
  }
  return svg;
}

}  // namespace

void Chart::add_panel(std::string_view title, const std::string& contents) {
  panels_ += fmt::format("<g transform='translate({} 0)'>\n{}{}</g>\n", kPanelWidth * panel_count_++,
                         label({kLeft, kTop - 14}, title, "start", "font-weight='bold'"), contents);
}

void Chart::add_bars(std::string_view title, const std::vector<Bar>& bars) {
  std::vector<double> bar_ends(bars.size());
  std::ranges::transform(bars, bar_ends.begin(), [](const Bar& bar) { return std::max(bar.value, bar.whisker); });
  const Scale scale(false, bar_ends, kLeft, kRight);
  const double pitch = (kBottom - kTop) / static_cast<double>(bars.size());
  std::string svg = vertical_grid_lines(scale);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const double y = kTop + pitch * (static_cast<double>(i) + 0.5);
    const Vec2d end{scale.pixel(bars[i].value), y};
    svg += svg_polyline({{kLeft, y}, end}, colour(i), 0.6 * pitch) +
           svg_polyline({end, {scale.pixel(bar_ends[i]), y}}, "black") +
           label({kLeft - 6, y + 4}, bars[i].name, "end") +
           label({scale.pixel(bar_ends[i]) + 6, y + 4}, fmt::format("{:.4g}", bars[i].value), "start");
  }
  add_panel(title, svg);
}

void Chart::add_lines(std::string_view title, const Axis& x, const Axis& y, std::vector<Line> lines) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (Line& line : lines) {
    std::erase_if(line.points,
                  [&](const Vec2d& p) { return (x.is_logarithmic && p.x <= 0) || (y.is_logarithmic && p.y <= 0); });
    for (const Vec2d& point : line.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  const Scale x_scale(x.is_logarithmic, xs, kLeft, kRight);
  const Scale y_scale(y.is_logarithmic, ys, kBottom, kTop);
  std::string svg = vertical_grid_lines(x_scale) + horizontal_grid_lines(y_scale) +
                    label({(kLeft + kRight) / 2, kBottom + 36}, x.title, "middle") +
                    label({-(kTop + kBottom) / 2, 28}, y.title, "middle", "transform='rotate(-90)'");
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (Vec2d& point : lines[i].points) point = {x_scale.pixel(point.x), y_scale.pixel(point.y)};
    svg += svg_polyline(lines[i].points, colour(i), 2) + label({kRight + 10, kTop + 10 + 16 * static_cast<double>(i)},
                                                               lines[i].name, "start",
                                                               fmt::format("fill='{}'", colour(i)));
  }
  add_panel(title, svg);
}

void Chart::add_polar_plot(std::string_view title, double max_radius, std::string_view unit,
                           const std::vector<Vec2d>& marks, const std::function<double(double, double)>& level) {
  constexpr int kRings = 40;
  constexpr int kSector = 5;  // degrees
  constexpr double kRadius = (kBottom - kTop) / 2;
  const Vec2d centre{(kLeft + kRight) / 2, (kTop + kBottom) / 2 + 20};
  const auto polar_point = [&](double fraction, double bearing) {
    return centre + toward_bearing(bearing) * (fraction * kRadius);
  };
  std::vector<Vec3d> cells;  // relative radius, bearing and level
  for (int ring = 0; ring < kRings; ++ring) {
    for (int bearing = 0; bearing < 360; bearing += kSector)
      cells.push_back({(ring + 0.5) / kRings, 1.0 * bearing, level(max_radius * (ring + 0.5) / kRings, bearing)});
  }
  const double max_value = std::ranges::max(cells, {}, &Vec3d::z).z;
  std::string svg;
  for (const auto& [fraction, bearing, value] : cells) {
    if (value <= max_value / 1000) continue;
    svg += svg_polyline(
        {polar_point(fraction, bearing - 0.55 * kSector), polar_point(fraction, bearing + 0.55 * kSector)},
        fmt::format("hsl(205,85%,{:.0f}%)", 18 - 26 * std::log10(value / max_value)), 1.15 * kRadius / kRings);
  }
  const auto circle = [](const Vec2d& at, double radius, std::string_view paint) {
    return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:.1f}' {}/>\n", at.x, at.y, radius, paint);
  };
  for (const double fraction : {0.5, 1.0})
    svg +=
        circle(centre, fraction * kRadius, "fill='none' stroke='#999'") +
        label(polar_point(fraction, 135) + Vec2d{4, 10}, fmt::format("{:g} {}", fraction * max_radius, unit), "start");
  for (int quarter = 0; quarter < 4; ++quarter)
    svg += label(polar_point(1.08, 90 * quarter) + Vec2d{0, 4}, std::string(1, "NESW"[quarter]), "middle");
  for (const Vec2d& mark : marks) {
    if (dot(mark, mark) <= square(max_radius))
      svg += circle(centre + mark * (kRadius / max_radius), 3, "fill='#d55e00'");
  }
  add_panel(title, svg);
}

std::string Chart::svg() const {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{}{}</svg>\n",
      kPanelWidth * panel_count_, kPanelHeight, label({16, 24}, title_, "start"), panels_);
}

}  // namespace spindrift
