#include "host/io/waterplanes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

Waterplanes::Waterplanes(float bottom, float top) : bottom_(bottom), step_(std::max(top - bottom, 1e-9f) / kCount) {
  least_.fill(grey(INFINITY));
  most_.fill(grey(-INFINITY));
}

void Waterplanes::add_triangle(std::array<Vec3f, 3> corners) {
  std::ranges::sort(corners, {}, &Vec3f::y);
  const auto& [low, middle, high] = corners;
  const auto slice_above = [&](float height) {
    return static_cast<int>(std::clamp<double>((height - bottom_) / step_ + 0.5, 0, kCount));
  };
  for (int slice = slice_above(low.y), end = slice_above(high.y); slice < end; ++slice) {
    const auto height = static_cast<float>(height_of(slice));
    const auto cut = [&](const Vec3f& from, const Vec3f& to) {
      return mix(from, to, saturate((height - from.y) / max(to.y - from.y, 1e-30f)));
    };
    const Vec3f a = cut(low, high);
    const Vec3f b = height < middle.y ? cut(low, middle) : cut(middle, high);
    least_[slice] = component_min(least_[slice], component_min(a, b));
    most_[slice] = component_max(most_[slice], component_max(a, b));
    outlines_[slice] = outlines_[slice] + Vec2d{abs(b.x - a.x), abs(b.z - a.z)};
  }
}

Vec2d Waterplanes::walls_of(int slice) const {
  return {std::min(size_of(slice).x, outlines_[slice].x / 2), std::min(size_of(slice).y, outlines_[slice].y / 2)};
}

Vec2d Waterplanes::size_of(int slice) const {
  return convert<double>(horizontal(component_max(most_[slice] - least_[slice], {})));
}

Vec2d Waterplanes::size_at(double height) const {
  const double place = std::clamp((height - bottom_) / step_ - 0.5, 0.0, kCount - 1.0);
  const int slice = std::min(static_cast<int>(place), kCount - 2);
  return mix(size_of(slice), size_of(slice + 1), place - slice);
}

}  // namespace spindrift
