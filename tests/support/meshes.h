// Triangles for rasterisers, ours and others'.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/stages/rasteriser.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// A triangle's id is its place in the list.
struct TriangleList {
  Projection projection;
  std::vector<Quad<float>> positions;  // view space
  std::vector<ScreenVertex> screen;
  std::vector<std::array<int, 3>> triangles;

  // A perspective view with a focal length of 256 pixels, so that whole and half pixels are exact.
  static TriangleList empty(int width, int height);
  // Those of the pass that `renderer` drew last.
  static TriangleList of_sea(const World& world, const Pass& pass, PassRenderer& renderer);

  // The point that shows at `pixel`.
  [[nodiscard]] Vec3f behind(const Vec2d& pixel, double depth) const;
  void add(const Vec3f& a, const Vec3f& b, const Vec3f& c);
};

struct Rasterised {
  std::vector<int> ids;
  int attempts;
};

Rasterised rasterise(Device& device, const TriangleList& list, std::optional<Rasteriser::Capacity> capacity = {});

// Families of awkward triangles, in a picture of 333x201.
TriangleList flat_mesh(unsigned seed, int columns, int rows);  // over the whole picture; many corners on pixel centres
TriangleList slivers(unsigned seed);
TriangleList huge_triangles(unsigned seed);
TriangleList triangles_through_near_plane(unsigned seed);

}  // namespace spindrift
