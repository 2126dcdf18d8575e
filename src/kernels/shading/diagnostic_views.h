// Debug views of the renderer's own data: no lighting, haze, tone curve or dither.
#pragma once

#include "kernels/film/display.h"
#include "kernels/film/lens.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/binning.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/edge_foam.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/picture_rays.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

// Blue at 0, through green, to red at 1.
template <class F>
KERNEL_FN Vec3<F> heat_color(F level) {
  const F x = 4.0f * saturate(level);
  return {saturate(1.5f - abs(x - 3.0f)), saturate(1.5f - abs(x - 2.0f)), saturate(1.5f - abs(x - 1.0f))};
}

struct ShadeDiagnosticView {
  VisibleSea sea;
  FoamCover foam_cover;
  FaceMap map;
  PixelRect rect;  // of the canvas
  ViewMode mode;
  const Patch* patches;
  const int* bin_starts;
  float height_range;  // m above and below mean sea level that are white and black
  OutputImage image;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PictureRay<F> ray = picture_ray(sea, map, rect, at);
    Vec3<F> color{};
    if (mode == ViewMode::kTiles) {
      color = tile_load<F>(ray.drawn_at);
    } else if (any(ray.hits())) {
      color = select(ray.hits(), sea_color(ray), color);
    }
    if (mode != ViewMode::kTiles && any(ray.shows_object()))
      color = select(ray.shows_object(), object_color(ray, object_point(sea, map, ray)), color);
    store_rgb(at, image.row(at.y), quantise(color, 0.5f));
  }

 private:
  // White at 1 m, and a sixth darker with each factor of ten.
  template <class F>
  static KERNEL_FN Vec3<F> depth_color(F depth) {
    return grey(1.0f - log2(max(depth, 1.0f)) * (0.30103f / 6.0f));
  }

  template <class F>
  static KERNEL_FN Vec3<F> hue_for_index(F number) {
    const F hue = number * 0.381966f;  // the golden angle keeps neighbours apart
    return Vec3<F>{sincos_turns(hue).cos, sincos_turns(hue + 1.0f / 3).cos, sincos_turns(hue + 2.0f / 3).cos};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> object_color(const PixelRay<F>& ray, const Quad<F>& point) const {
    constexpr float kIdChroma = 0.45f;  // taste
    if (mode == ViewMode::kId) return hue_for_index(to_float(ray.object())) * kIdChroma + grey(F(0.5f));
    if (mode == ViewMode::kNormal) return xyz(point) * 0.5f + grey(0.5f);
    if (mode == ViewMode::kHeight)
      return grey(0.5f + position_at_depth(sea.view, ray, point.w).y * (0.5f / height_range));
    return mode == ViewMode::kDepth ? depth_color(picture_depth(map, ray, point.w)) : Vec3<F>{};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea_color(const PixelRay<F>& ray) const {
    constexpr float kFillLevel = 0.15f, kWireContrast = 0.85f;  // taste
    if (mode == ViewMode::kId) return select(ray.hits_ground(), Vec3<F>{0.8f, 0.6f, 0.2f}, grey(F(1.0f)));
    if (mode == ViewMode::kWireframe) return grey(kFillLevel + kWireContrast * saturate(1.0f - pixels_from_edge(ray)));
    if (mode == ViewMode::kLod) return level_color(ray);
    const SeaHit<F> hit = sea_hit(sea, ray);
    const SeaPoint<F> point = sea_point(sea, ray, hit);
    const F is_sea = select(ray.hits_ground(), F(0.0f), F(1.0f));
    if (mode == ViewMode::kNormal)
      return select(ray.hits_ground(), normal_of(hit.mesh_slope), normal_of(point.slope)) * 0.5f + grey(0.5f);
    if (mode == ViewMode::kDepth) return depth_color(picture_depth(map, ray, point.depth));
    if (mode == ViewMode::kHeight) return grey(0.5f + point.height * (0.5f / height_range));
    if (mode == ViewMode::kFoam) return grey(is_sea * foam_cover.at(sea, point));
    return mode == ViewMode::kJacobian ? grey(0.5f * is_sea * jacobian(point.gradients)) : Vec3<F>{};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F pixels_from_edge(const PixelRay<F>& ray) const {
    const RayRelativeTriangle<F> t = ray_relative_triangle(sea, ray);
    const Projection& projection = sea.view.projection;
    const auto distance = [&](const Vec2<F>& from, F from_depth, const Vec2<F>& to, F to_depth) {
      const Vec2<F> edge = to * projection.divisor(from_depth) - from * projection.divisor(to_depth);
      return abs(cross(from, to)) * rsqrt(dot(edge, edge) + 1e-30f);
    };
    return projection.scale * min(distance(t.to_a, t.a.z, t.to_b, t.b.z),
                                  min(distance(t.to_b, t.b.z, t.to_c, t.c.z), distance(t.to_c, t.c.z, t.to_a, t.a.z)));
  }

  // A hue for each level.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> level_color(const PixelRay<F>& ray) const {
    constexpr float kChroma = 0.35f, kLightness = 0.55f;  // taste
    static_assert(kPatchTriangles == 1 << 9);
    const Quad<F> patch = gather(patches, ray.triangle() >> 9);
    return hue_for_index(patch.w) * kChroma + grey(F(kLightness));
  }

  // The entries in each tile's bin, from blue at none to red at 1,024.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> tile_load(const Vec2<IntOf<F>>& pixel) const {
    const IntOf<F> row = to_int(to_float(pixel.y) * (1.0f / kTileHeight));
    const IntOf<F> column = to_int(to_float(pixel.x) * (1.0f / kTileWidth));
    const IntOf<F> tile = row * TileGrid{sea.view.projection.rect}.columns() + column;
    const F entries = to_float(gather(bin_starts + 1, tile) - gather(bin_starts, tile));
    const F border = select(pixel.x == column * kTileWidth || pixel.y == row * kTileHeight, F(0.5f), F(1.0f));
    return heat_color(log2(entries + 1.0f) * 0.1f) * border;
  }
};

}  // namespace spindrift
