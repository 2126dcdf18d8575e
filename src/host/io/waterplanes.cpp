#include "host/io/waterplanes.h"

#include <algorithm>
#include <cmath>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

Waterplanes::Waterplanes(float bottom, float top) : bottom_(bottom), step_(std::max(top - bottom, 1e-9f) / kCount) {
  least_.fill(grey(INFINITY));
  most_.fill(grey(-INFINITY));
}

void Waterplanes::add_edge(const Vec3f& from, const Vec3f& to) {
  const auto slice_above = [&](float height) {
    return static_cast<int>(std::clamp<double>((height - bottom_) / step_ + 0.5, 0, kCount));
  };
  for (int slice = slice_above(min(from.y, to.y)), end = slice_above(max(from.y, to.y)); slice < end; ++slice) {
    const Vec3f point = mix(from, to, static_cast<float>((height_of(slice) - from.y) / (to.y - from.y)));
    least_[slice] = component_min(least_[slice], point);
    most_[slice] = component_max(most_[slice], point);
  }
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
