#include "host/frame/lens_faces.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/pass.h"
#include "host/frame/rectangles.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "kernels/film/halation.h"
#include "kernels/film/lens.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

constexpr int kWarpMargin = kHalationRadius;  // pixels, which serves bloom's first filter too
constexpr double kWidestCell = 60;            // degrees; fitted: for the least time

struct FilmBounds {
  Vec2f least{INFINITY, INFINITY}, most{-INFINITY, -INFINITY};
};

// Of the film positions of a rectangle's pixels. A lens does not fold, so the outline is enough.
FilmBounds film_bounds(const FaceMap& map, const PixelRect& rect) {
  constexpr int kSteps = 128;  // to a side, between which it bulges by a fraction of a pixel
  FilmBounds bounds;
  const auto add = [&](float right, float down) {
    const Vec2f pixel{to_float(rect.x) + 0.5f + right * to_float(rect.width - 1),
                      to_float(rect.y) + 0.5f + down * to_float(rect.height - 1)};
    const Vec2f film = map.film_of(map.lens.ray_through(pixel).direction);
    bounds = {{min(bounds.least.x, film.x), min(bounds.least.y, film.y)},
              {max(bounds.most.x, film.x), max(bounds.most.y, film.y)}};
  };
  for (int step = 0; step <= kSteps; ++step) {
    for (const float edge : {0.0f, 1.0f}) {
      add(to_float(step) / kSteps, edge);
      add(edge, to_float(step) / kSteps);
    }
  }
  return bounds;
}

// `pad` is a border, in pixels, for filters that read a pixel's neighbours.
Face face_for(const PixelRect& cell, const FaceMap& map, double scale, int pad) {
  const auto [least, most] = film_bounds(map, cell);
  const Vec2d centre{std::ceil(-least.x * scale) + pad, std::ceil(-least.y * scale) + pad};
  const auto side = [&](double before, float after) {
    return static_cast<int>(before + std::ceil(after * scale)) + pad;
  };
  return {cell, map, {side(centre.x, most.x), side(centre.y, most.y)}, scale, centre};
}

// It looks along `ahead`, and is as level as the camera if it can be, since edges are smoothed along rows.
FaceMap aimed(const LensModel& lens, const Vec3f& ahead) {
  const Vec3f axis = normalized(ahead);
  const Vec3f right =
      abs(axis.y) > 0.99f ? normalized(Vec3f{1, 0, 0} - axis * axis.x) : normalized(Vec3f{axis.z, 0, -axis.x});
  return {lens, right, cross(axis, right), axis};
}

constexpr int kSeamPad = 8;  // pixels; taste

// Its cells share `lit` evenly, and the outer ones reach on to the edges of `whole`.
std::vector<Face> grid_of_faces(const LensModel& lens, const PixelRect& whole, const PixelRect& lit, int columns,
                                int rows) {
  const auto left_of = [&](int column) {
    return column == 0 ? whole.x : column == columns ? whole.x + whole.width : lit.x + lit.width * column / columns;
  };
  const auto top_of = [&](int row) {
    return row == 0 ? whole.y : row == rows ? whole.y + whole.height : lit.y + lit.height * row / rows;
  };
  std::vector<Face> faces;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const PixelRect cell{left_of(column), top_of(row), left_of(column + 1) - left_of(column),
                           top_of(row + 1) - top_of(row)};
      if (is_empty(cell)) continue;
      const PixelRect aim = is_empty(overlap(cell, lit)) ? cell : overlap(cell, lit);
      const Vec2f middle = convert<float>(Vec2{2 * aim.x + aim.width, 2 * aim.y + aim.height}) * 0.5f;
      faces.push_back(
          face_for(cell, aimed(lens, lens.ray_through(middle).direction), max(lens.scale.x, lens.scale.y), kSeamPad));
    }
  }
  return faces;
}

// A belt round the horizon, and a cap on each pole.
std::vector<Face> panorama_faces(const LensModel& lens, const PixelRect& whole) {
  const int cap = (whole.height + 2) / 4;
  const PixelRect belt{whole.x, cap, whole.width, whole.height - 2 * cap};
  std::vector<Face> faces = grid_of_faces(lens, belt, belt, static_cast<int>(360 / kWidestCell), 1);
  for (const float down : {-1.0f, 1.0f}) {
    const PixelRect cell{whole.x, down < 0 ? 0 : whole.height - cap, whole.width, cap};
    faces.push_back(face_for(cell, aimed(lens, {0, down, 0}), max(lens.scale.x, lens.scale.y), kSeamPad));
  }
  return faces;
}

std::vector<Face> faces_of(const LensModel& lens, const PixelRect& whole) {
  if (lens.type == LensType::kEquirectangular) return panorama_faces(lens, whole);
  if (lens.type == LensType::kDistorted) {
    // One face keeps the plane of focus whole. With finer pixels than the picture's, resampling blurs it less.
    constexpr double kMostArea = 3.5, kOversampling = 4.0 / 3;  // taste
    constexpr int kLongestSide = 16384, kPad = 4;               // pixels
    const FaceMap map = aimed(lens, {0, 0, 1});
    const double scale = max(lens.scale.x, lens.scale.y);
    const auto [least, most] = film_bounds(map, whole);
    const Vec2d size = convert<double>(most - least) * scale;
    if (size.x * size.y <= kMostArea * whole.width * whole.height)
      return {face_for(whole, map, scale * std::min(kOversampling, kLongestSide / std::max(size.x, size.y)), kPad)};
  }
  // A strong barrel has nearly a fisheye's even angles.
  const auto cells = [](int pixels, float scale) {
    return max(static_cast<int>(std::ceil(degrees(to_float(pixels) / scale) / kWidestCell)), 1);
  };
  PixelRect lit = whole;
  if (lens.type == LensType::kFisheye) {
    const int radius = to_int(lens.max_radius * lens.scale.x) + 1;
    lit = overlap(whole, widened({to_int(lens.centre.x), to_int(lens.centre.y), 0, 0}, radius, radius));
  }
  return grid_of_faces(lens, whole, lit, cells(lit.width, lens.scale.x), cells(lit.height, lens.scale.y));
}

PixelRect with_warp_margin(const SceneDescription& scene, const Pass& region, const PixelRect& rect) {
  const bool wraps = region.camera_in(scene).lens_type == LensType::kEquirectangular;
  return overlap(widened(rect, kWarpMargin, kWarpMargin),
                 widened(all_of(scene.output.canvas()), wraps ? kWarpMargin : 0, 0));
}

}  // namespace

PixelRect rect_to_warp(const SceneDescription& scene, const Pass& region) {
  return with_warp_margin(scene, region, region.rect);
}

std::vector<Pass> views_of(const SceneDescription& scene, const Pass& region) {
  const Optics optics = optics_of(region.camera_in(scene), scene.output, region.instant);
  if (optics.type == LensType::kPinhole) return {region};
  const PixelRect wanted = rect_to_warp(scene, region);
  std::vector<Pass> views;
  for (Face face :
       faces_of(optics.model(scene.output.window()), with_warp_margin(scene, region, all_of(scene.output.canvas())))) {
    face.cell = overlap(face.cell, wanted);
    if (is_empty(face.cell)) continue;
    const Face part = face_for(face.cell, face.map, face.scale, 2);
    Pass& view = views.emplace_back(region);
    view.rect = overlap({static_cast<int>(face.centre.x - part.centre.x),
                         static_cast<int>(face.centre.y - part.centre.y), part.size.width, part.size.height},
                        all_of(face.size));
    view.face = face;
  }
  return views;
}

}  // namespace spindrift
