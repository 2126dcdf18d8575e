#include "host/io/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/angles.h"
#include "host/io/json.h"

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

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : as_utf8(text)) {
    if (letter == '<' || letter == '>' || letter == '&') {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;  // XML has no control characters
    }
  }
  return result;
}

std::string label(const Vec2d& at, std::string_view text, std::string_view anchor, std::string_view style = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", at.x, at.y, anchor, style,
                     escaped(text));
}

std::string stroke(const std::vector<Vec2d>& points, std::string_view paint, double width = 1) {
  std::string list;
  for (const Vec2d& point : points) list += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='{}'/>\n", list, paint, width);
}

// From values to pixels, over a range widened to round numbers. A linear one starts at zero.
class Scale {
 public:
  Scale(bool is_logarithmic, const std::vector<double>& values, double first_pixel, double last_pixel)
      : is_logarithmic_(is_logarithmic), first_pixel_(first_pixel), last_pixel_(last_pixel) {
    const double least = values.empty() ? 1 : *std::ranges::min_element(values);
    const double most = values.empty() ? 1 : *std::ranges::max_element(values);
    if (is_logarithmic) {
      first_ = std::floor(std::log10(least));
      steps_ = static_cast<int>(std::floor(std::log10(most)) + 1 - first_);
      return;
    }
    const double reach = most > 0 ? most : 1;
    step_ = std::pow(10, std::floor(std::log10(reach / 2)));
    step_ *= reach / step_ > 12 ? 5 : reach / step_ > 6 ? 2 : 1;
    steps_ = static_cast<int>(std::ceil(reach / step_));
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

std::string vertical_rules(const Scale& scale) {
  std::string svg;
  for (const double tick : scale.ticks()) {
    const double x = scale.pixel(tick);
    svg += stroke({{x, kTop}, {x, kBottom}}, "#ddd") + label({x, kBottom + 16}, fmt::format("{:g}", tick), "middle");
  }
  return svg;
}

std::string horizontal_rules(const Scale& scale) {
  std::string svg;
  for (const double tick : scale.ticks()) {
    const double y = scale.pixel(tick);
    svg += stroke({{kLeft, y}, {kRight, y}}, "#ddd") + label({kLeft - 6, y + 4}, fmt::format("{:g}", tick), "end");
  }
  return svg;
}

}  // namespace

void Chart::add_panel(std::string_view title, const std::string& contents) {
  panels_ += fmt::format("<g transform='translate({} 0)'>\n{}{}</g>\n", kPanelWidth * panel_count_++,
                         label({kLeft, kTop - 14}, title, "start", "font-weight='bold'"), contents);
}

void Chart::add_bars(std::string_view title, const std::vector<Bar>& bars) {
  std::vector<double> reaches(bars.size());
  std::ranges::transform(bars, reaches.begin(), [](const Bar& bar) { return std::max(bar.value, bar.whisker); });
  const Scale scale(false, reaches, kLeft, kRight);
  const double pitch = (kBottom - kTop) / static_cast<double>(bars.size());
  std::string svg = vertical_rules(scale);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const double y = kTop + pitch * (static_cast<double>(i) + 0.5);
    const Vec2d end{scale.pixel(bars[i].value), y};
    svg += stroke({{kLeft, y}, end}, colour(i), 0.6 * pitch) + stroke({end, {scale.pixel(reaches[i]), y}}, "black") +
           label({kLeft - 6, y + 4}, bars[i].name, "end") +
           label({scale.pixel(reaches[i]) + 6, y + 4}, fmt::format("{:.4g}", bars[i].value), "start");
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
  const Scale across(x.is_logarithmic, xs, kLeft, kRight);
  const Scale up(y.is_logarithmic, ys, kBottom, kTop);
  std::string svg = vertical_rules(across) + horizontal_rules(up) +
                    label({(kLeft + kRight) / 2, kBottom + 36}, x.title, "middle") +
                    label({-(kTop + kBottom) / 2, 28}, y.title, "middle", "transform='rotate(-90)'");
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (Vec2d& point : lines[i].points) point = {across.pixel(point.x), up.pixel(point.y)};
    svg += stroke(lines[i].points, colour(i), 2) + label({kRight + 10, kTop + 10 + 16 * static_cast<double>(i)},
                                                         lines[i].name, "start", fmt::format("fill='{}'", colour(i)));
  }
  add_panel(title, svg);
}

void Chart::add_rose(std::string_view title, double reach, std::string_view unit, const std::vector<Vec2d>& marks,
                     const std::function<double(double, double)>& level) {
  constexpr int kRings = 40;
  constexpr int kSector = 5;  // degrees
  constexpr double kRadius = (kBottom - kTop) / 2;
  const Vec2d centre{(kLeft + kRight) / 2, (kTop + kBottom) / 2 + 20};
  const auto place = [&](double share, double bearing) { return centre + toward_bearing(bearing) * (share * kRadius); };
  std::vector<Vec3d> cells;  // the share of the reach, the bearing, the level
  for (int ring = 0; ring < kRings; ++ring) {
    for (int bearing = 0; bearing < 360; bearing += kSector)
      cells.push_back({(ring + 0.5) / kRings, 1.0 * bearing, level(reach * (ring + 0.5) / kRings, bearing)});
  }
  const double most = std::ranges::max(cells, {}, &Vec3d::z).z;
  std::string svg;
  for (const auto& [share, bearing, value] : cells) {
    if (value <= most / 1000) continue;
    svg += stroke({place(share, bearing - 0.55 * kSector), place(share, bearing + 0.55 * kSector)},
                  fmt::format("hsl(205,85%,{:.0f}%)", 18 - 26 * std::log10(value / most)), 1.15 * kRadius / kRings);
  }
  const auto circle = [](const Vec2d& at, double radius, std::string_view paint) {
    return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:.1f}' {}/>\n", at.x, at.y, radius, paint);
  };
  for (const double share : {0.5, 1.0})
    svg += circle(centre, share * kRadius, "fill='none' stroke='#999'") +
           label(place(share, 135) + Vec2d{4, 10}, fmt::format("{:g} {}", share * reach, unit), "start");
  for (int quarter = 0; quarter < 4; ++quarter)
    svg += label(place(1.08, 90 * quarter) + Vec2d{0, 4}, std::string(1, "NESW"[quarter]), "middle");
  for (const Vec2d& mark : marks) {
    if (dot(mark, mark) <= square(reach)) svg += circle(centre + mark * (kRadius / reach), 3, "fill='#d55e00'");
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
