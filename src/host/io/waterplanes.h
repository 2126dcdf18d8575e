// The size of a mesh's level sections, from which follows how it floats.
#pragma once

#include <array>

#include "kernels/math/vector.h"

namespace spindrift {

// Slices of equal height, in the mesh's own units. It needs no closed surface.
class Waterplanes {
 public:
  static constexpr int kCount = 128;

  Waterplanes() : Waterplanes(0, 0) {}
  Waterplanes(float bottom, float top);

  void add_triangle(std::array<Vec3f, 3> corners);

  // Of the middle of a slice.
  [[nodiscard]] double height_of(int slice) const { return bottom_ + (slice + 0.5) * step_; }
  // The extent along x and z; zero where there is nothing.
  [[nodiscard]] Vec2d size_of(int slice) const;
  // The same, less any gaps: a row of posts has a long extent, but short walls.
  [[nodiscard]] Vec2d walls_of(int slice) const;
  // Interpolated between slices, and constant beyond them.
  [[nodiscard]] Vec2d size_at(double height) const;

 private:
  double bottom_, step_;
  std::array<Vec3f, kCount> least_{}, most_{};
  std::array<Vec2d, kCount> outlines_{};  // the length of each outline along x and z
};

}  // namespace spindrift
