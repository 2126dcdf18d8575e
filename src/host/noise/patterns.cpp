#include "host/noise/patterns.h"

#include <cmath>
#include <cstdlib>
#include <optional>

#include "host/base/angles.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"

namespace spindrift {
namespace {

Vec2f wrap_to_period(const Vec2d& periods) {
  return convert<float>(Vec2d{periods.x - std::floor(periods.x), periods.y - std::floor(periods.y)});
}

Vec2<int> fixed_offset(const Vec2d& periods) { return fixed_position(wrap_to_period(periods)); }

}  // namespace

PatternFrame pattern_frame(const Vec2d& anchor, double bearing, const Vec2d& periods) {
  const Vec2d u = toward_bearing(bearing) * (1 / periods.x);
  const Vec2d v = toward_bearing(bearing + 90) * (1 / periods.y);
  return {convert<float>(u), convert<float>(v), wrap_to_period({dot(anchor, u), dot(anchor, v)})};
}

Drift pattern_drift(const Vec2d& start, const Vec2d& rate, double time, std::optional<double> loop) {
  if (!loop) return {fixed_offset(start + rate * time), {}, 1, 0};
  const double angle = kTurn / 2 * time / *loop;
  constexpr Vec2d kSecondCopyOffset{0.31, 0.57};  // periods; taste: decorrelates the two copies that a loop cross-fades
  return {fixed_offset(start + rate * std::remainder(time, *loop)),
          fixed_offset(start + kSecondCopyOffset + rate * (time - *loop / 2)),
          static_cast<float>(std::abs(std::cos(angle))), static_cast<float>(std::sin(angle))};
}

}  // namespace spindrift
