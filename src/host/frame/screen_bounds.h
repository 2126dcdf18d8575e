// Where a box lies in a picture.
#pragma once

#include <array>
#include <cmath>

#include "kernels/film/lens.h"
#include "kernels/math/vector.h"
#include "kernels/surface/view.h"

namespace spindrift {

// x and y are in pixels, and z in metres of depth.
struct ScreenBounds {
  Vec3f least = grey(INFINITY), most = grey(-INFINITY);

  void add(const Vec2f& pixel, float depth) {
    least = component_min(least, {pixel.x, pixel.y, depth});
    most = component_max(most, {pixel.x, pixel.y, depth});
  }
};

// The corners are in the world, and bit i of each one's index tells its side along axis i.
ScreenBounds screen_bounds(const std::array<Vec3f, 8>& box, const View& view);

// In the picture of the lens that the view is a face of. They may run past a panorama's left or right edge.
ScreenBounds screen_bounds(const std::array<Vec3f, 8>& box, const View& view, const FaceMap& map);

}  // namespace spindrift
