// The modelling primitives of the built-in meshes.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "host/io/material.h"
#include "host/io/model.h"
#include "kernels/math/vector.h"

namespace spindrift {

class ModelBuilder {
 public:
  explicit ModelBuilder(float texture_repeats_per_metre = 0.3f) : texture_scale_(texture_repeats_per_metre) {}

  // Applies to every shape added after it.
  void set_material(const Vec3f& colour, const Material& material);

  // A smooth parametric surface. `point` is given u and v from 0 to 1.
  void surface(int columns, int rows, const std::function<Vec3f(float, float)>& point);
  void tube(const std::vector<Vec3f>& path, float radius);
  // A surface of revolution about the vertical through `foot`, with a crease at each (radius, height) of the profile.
  void lathe(const Vec3f& foot, const std::vector<Vec2f>& profile, int sides = 32);
  void box(const Vec3f& centre, const Vec3f& half_size, float rounding);

  Model finish() &&;

 private:
  void grid(int columns, int rows, const std::function<std::pair<Vec3f, Vec3f>(int, int)>& point_and_normal);

  float texture_scale_;
  Model model_;
  Vec3f colour_{};
};

}  // namespace spindrift
