#include "host/models/model_builder.h"

#include <array>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "host/io/material.h"
#include "host/io/model.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

void ModelBuilder::set_material(const Vec3f& colour, const Material& material) {
  colour_ = colour;
  model_.materials.push_back(material);
}

void ModelBuilder::grid(int columns, int rows,
                        const std::function<std::pair<Vec3f, Vec3f>(int, int)>& point_and_normal) {
  const auto material = static_cast<unsigned>(model_.materials.size() - 1);
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const auto [p, normal] = point_and_normal(column, row);
      const auto here = static_cast<unsigned>(model_.vertices.size());
      // A planar UV projection, skewed so that the texture's streaks run down walls and across decks.
      model_.vertices.push_back(
          {p, normal, Vec2f{0.8f * p.x + p.z, 1.5f * square(normal.y) * p.x - p.y} * texture_scale_, colour_});
      if (row == 0 || column == 0) continue;
      model_.triangles.push_back({{here, here - 1, here - columns - 2}, material});
      model_.triangles.push_back({{here, here - columns - 2, here - columns - 1}, material});
    }
  }
}

void ModelBuilder::surface(int columns, int rows, const std::function<Vec3f(float, float)>& point) {
  grid(columns, rows, [&](int column, int row) {
    const Vec2f at{to_float(column) / to_float(columns), to_float(row) / to_float(rows)};
    const auto tangent = [&](float u, float v) {
      return normalized(point(saturate(at.x + u), saturate(at.y + v)) - point(saturate(at.x - u), saturate(at.y - v)));
    };
    return std::pair(point(at.x, at.y), normalized(cross(tangent(0.002f, 0), tangent(0, 0.002f))));
  });
}

void ModelBuilder::tube(const std::vector<Vec3f>& path, float radius) {
  constexpr int kSides = 7;
  const int last = static_cast<int>(path.size()) - 1;
  Vec3f side{0.3f, 0.8f, 0.5f};
  grid(kSides, last, [&](int column, int row) {
    const Vec3f along = normalized(path[min(row + 1, last)] - path[max(row - 1, 0)]);
    side = normalized(side - along * dot(side, along));
    const SinCos<float> angle = sincos_turns(to_float(column) / kSides);
    const Vec3f normal = side * angle.cos + cross(along, side) * angle.sin;
    return std::pair(path[row] + normal * radius, normal);
  });
}

void ModelBuilder::lathe(const Vec3f& foot, const std::vector<Vec2f>& profile, int sides) {
  for (std::size_t i = 1; i < profile.size(); ++i) {
    grid(sides, 1, [&](int column, int row) {
      const SinCos<float> angle = sincos_turns(to_float(column) / to_float(sides));
      const Vec2f at = profile[i - 1 + row];
      const Vec2f edge = profile[i] - profile[i - 1];
      return std::pair(foot + Vec3f{at.x * angle.cos, at.y, at.x * angle.sin},
                       normalized(Vec3f{edge.y * angle.cos, -edge.x, edge.y * angle.sin}));
    });
  }
}

// Each face is a flat centre and a rim, which is projected onto a sphere about the nearest point of the inset box.
void ModelBuilder::box(const Vec3f& centre, const Vec3f& half_size, float rounding) {
  const int cells = rounding > 0 ? 3 : 1;
  for (int face = 0; face < 6; ++face) {
    grid(cells, cells, [&](int column, int row) {
      const auto on_axes = [&](float a, float b, float c) {
        return std::array{Vec3f{a, b, c}, Vec3f{c, a, b}, Vec3f{b, c, a}}[face / 2];
      };
      const auto side = [&](int step) { return 2 * step > cells ? 1.0f : -1.0f; };
      const auto rim = [&](int step) { return rounding > 0 && step % cells == 0 ? side(step) : 0; };
      const float out = face % 2 == 0 ? 1 : -1;
      const Vec3f normal = normalized(on_axes(out, rim(column), rim(row)));
      return std::pair(
          centre + on_axes(out, side(column), side(row)) * (half_size - grey(rounding)) + normal * rounding, normal);
    });
  }
}

Model ModelBuilder::finish() && {
  model_.finalise();
  return std::move(model_);
}

}  // namespace spindrift
