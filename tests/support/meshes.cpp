#include "support/meshes.h"

#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/stages/rasteriser.h"
#include "host/stages/vertex_stage.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/patch.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr int kColumns = 333;
constexpr int kRows = 201;

Vec2d anywhere(Dice& dice) { return {dice.between(0, kColumns), dice.between(0, kRows)}; }

Vec2d any_way(Dice& dice) {
  const double angle = dice.between(0, 7);
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace

TriangleList TriangleList::empty(int width, int height) {
  return {{ProjectionType::kPerspective,
           256,
           {0.5f * to_float(width), 0.5f * to_float(height)},
           0.05f,
           {0, 0, width, height}},
          {},
          {},
          {}};
}

TriangleList TriangleList::of_sea(const World& world, const Pass& pass, PassRenderer& renderer) {
  VertexStage& surface = renderer.stage<VertexStage>();
  TriangleList list{place_camera(world.scene, world.ocean, pass).view.projection,
                    surface.positions().read(),
                    surface.screen().read(),
                    {}};
  for (int id = 0; id < surface.triangle_count(); ++id) {
    const CornerIndices<int> corners = sea_triangle(id);
    // A culled cluster's vertices have no depth, and no position either.
    const bool is_placed =
        list.screen[corners.a].z != 0 && list.screen[corners.b].z != 0 && list.screen[corners.c].z != 0;
    list.triangles.push_back(is_placed ? std::array{corners.a, corners.b, corners.c} : std::array{0, 0, 0});
  }
  return list;
}

Vec3f TriangleList::behind(const Vec2d& pixel, double depth) const {
  const Vec2d film = (pixel - convert<double>(projection.centre)) * (depth / projection.scale);
  return convert<float>(Vec3d{film.x, film.y, depth});
}

void TriangleList::add(const Vec3f& a, const Vec3f& b, const Vec3f& c) {
  const int first = static_cast<int>(positions.size());
  triangles.push_back({first, first + 1, first + 2});
  for (const Vec3f& corner : {a, b, c}) {
    positions.push_back({corner.x, corner.y, corner.z, 0});
    screen.push_back(project(projection, corner));
  }
}

Rasterised rasterise(Device& device, const TriangleList& list, std::optional<Rasteriser::Capacity> capacity) {
  constexpr int kPerCluster = 85;  // each with vertices of its own
  std::vector<Quad<float>> positions;
  std::vector<ScreenVertex> screen;
  std::vector<int> triangles;
  std::vector<Cluster> clusters;
  for (int id = 0; id < std::ssize(list.triangles); ++id) {
    if (id % kPerCluster == 0) clusters.push_back({3 * id, 0, id, 0, id});
    Cluster& cluster = clusters.back();
    triangles.push_back(pack_triangle(cluster.vertex_count, cluster.vertex_count + 1, cluster.vertex_count + 2));
    cluster.vertex_count += 3;
    ++cluster.triangle_count;
    for (const int vertex : list.triangles[id]) {
      positions.push_back(list.positions[vertex]);
      screen.push_back(list.screen[vertex]);
    }
  }
  StreamedBuffer<Quad<float>> position_buffer(device);
  StreamedBuffer<ScreenVertex> screen_buffer(device);
  StreamedBuffer<int> triangle_buffer(device);
  StreamedBuffer<Cluster> cluster_buffer(device);
  position_buffer.send(positions);
  screen_buffer.send(screen);
  triangle_buffer.send(triangles);
  cluster_buffer.send(clusters);
  const Mesh mesh{position_buffer.data(), screen_buffer.data(), triangle_buffer.data(), cluster_buffer.data(),
                  cluster_buffer.size()};

  Rasteriser rasteriser(device, capacity);
  int attempts = 0;
  do {
    rasteriser.draw(mesh, list.projection);
    device.wait();
    ++attempts;
  } while (!rasteriser.drew_everything());
  return {rasteriser.visibility().read(), attempts};
}

TriangleList flat_mesh(unsigned seed, int columns, int rows) {
  Dice dice(seed);
  TriangleList list = TriangleList::empty(kColumns, kRows);
  std::vector<Vec3f> grid;
  for (int y = 0; y <= rows; ++y) {
    for (int x = 0; x <= columns; ++x) {
      // Shaken too little to fold a cell, and past the picture's border.
      const auto place = [&](int index, int count, int size) {
        const double share = index == 0 ? -0.01 : index == count ? 1.01 : (index + dice.between(-0.12, 0.12)) / count;
        return std::round(share * size * 2) / 2;
      };
      grid.push_back(list.behind({place(x, columns, kColumns), place(y, rows, kRows)}, 4));
    }
  }
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const Vec3f* upper = &grid[y * (columns + 1) + x];
      const Vec3f* lower = upper + columns + 1;
      list.add(upper[0], upper[1], lower[1]);
      list.add(upper[0], lower[0], lower[1]);  // wound the other way
    }
  }
  return list;
}

TriangleList slivers(unsigned seed) {
  Dice dice(seed);
  TriangleList list = TriangleList::empty(kColumns, kRows);
  for (int i = 0; i < 2000; ++i) {
    const Vec2d start = anywhere(dice);
    const Vec2d end = start + any_way(dice) * dice.log_between(1, 300);
    const Vec2d beside = end + any_way(dice) * dice.log_between(0.001, 1);
    const double depth = dice.between(1, 100);
    list.add(list.behind(start, depth), list.behind(end, depth * 1.1), list.behind(beside, depth * 1.1));
  }
  return list;
}

TriangleList huge_triangles(unsigned seed) {
  Dice dice(seed);
  TriangleList list = TriangleList::empty(kColumns, kRows);
  for (int i = 0; i < 12; ++i) {
    const auto far_off = [&] { return list.behind(any_way(dice) * dice.log_between(300, 1e6), dice.between(1, 20)); };
    const Vec3f second = far_off();
    const Vec3f third = far_off();
    list.add(list.behind(anywhere(dice), 2 + i), second, third);
  }
  return list;
}

TriangleList triangles_through_near_plane(unsigned seed) {
  Dice dice(seed);
  TriangleList list = TriangleList::empty(kColumns, kRows);
  for (int i = 0; i < 30; ++i) {
    const auto around = [&](double least_depth, double most_depth) {
      return convert<float>(Vec3d{dice.between(-1, 1), dice.between(-1, 1), dice.between(least_depth, most_depth)});
    };
    const std::array corners{around(0.5, 5), around(-2, 2), around(-2, 0.04)};
    list.add(corners[0], corners[1], corners[2]);
  }
  return list;
}

}  // namespace spindrift
