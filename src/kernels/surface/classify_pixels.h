// Marks the pixels that show ground, and those whose ray starts under water. Rays start on the near plane, which acts
// as the port of an underwater housing.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

// The surface at the camera, as a plane.
struct Waterline {
  bool is_wet;  // whether any of the near plane may be under it
  float above_eye;
  Vec2f slope;
  float tolerance;  // m by which the mesh may differ from it
  float sight = 0;  // m through the water, if a hull keeps the camera dry; otherwise 0
};

struct ClassifyPixels {
  VisibleSea sea;
  int first_ground_triangle;
  Waterline waterline;
  int* visibility;

  [[nodiscard]] KERNEL_FN Extent extent() const {
    return {sea.view.projection.rect.width, sea.view.projection.rect.height};
  }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRay<F> ray = pixel_ray(sea, at);
    const MaskOf<F> is_ground = ray.hits() && ray.id >= first_ground_triangle;
    IntOf<F> id = select(is_ground, ray.id | kGroundBit, ray.id);
    if (waterline.is_wet)
      id = select(starts_under_water(ray, is_ground), select(ray.hits(), id | kSubmergedBit, IntOf<F>(kOpenWaterId)),
                  id);
    store(at, row_of(visibility, at.y, extent().width), id);
  }

 private:
  // The water within the hull is not drawn, so a ray that meets none has left by an opening above it, unless it would
  // still be under water at the end of sight.
  template <class F>
  [[nodiscard]] KERNEL_FN MaskOf<F> leaves_hull_under_water(const PixelRay<F>& ray, MaskOf<F> is_ground) const {
    const MaskOf<F> stays_under = ray.direction.y * waterline.sight < max(waterline.above_eye, 0.0f);
    if (!any(ray.hits())) return stays_under;
    const SeaHit<F> hit = sea_hit(sea, ray);
    return (!ray.hits() && stays_under) || (is_ground && hit.height < 0.0f) ||
           (ray.hits() && !is_ground && hit.from_below);
  }

  // Near the waterline, the ray's hit decides, so the two sides meet exactly where the mesh is clipped.
  template <class F>
  [[nodiscard]] KERNEL_FN MaskOf<F> starts_under_water(const PixelRay<F>& ray, MaskOf<F> is_ground) const {
    if (waterline.sight > 0) return leaves_hull_under_water(ray, is_ground);
    const Vec3<F> start = sea.view.to_world(Vec3<F>{ray.film.x, ray.film.y, 1.0f}) * sea.view.projection.near;
    const F under_plane = waterline.above_eye + dot(horizontal(start), waterline.slope) - start.y;
    const MaskOf<F> is_near_waterline = abs(under_plane) < waterline.tolerance;
    if (!any(is_near_waterline)) return under_plane > 0.0f;

    // The score is positive under water, and certain past 1 either way. A ray within the horizon's dip of level may hit
    // nothing, in air or in water.
    constexpr float kHorizonDip = 0.002f;  // rad; taste
    F score = ray.direction.y * (-1 / kHorizonDip);
    if (any(ray.hits())) {
      const SeaHit<F> hit = sea_hit(sea, ray);
      // Taste: on a far silhouette a wave's back face can win a pixel, so a grazing hit counts little unless near.
      constexpr float kScorePerSine = 12.0f, kCertain = 2.0f;
      constexpr float kNearHit = 0.3f, kFarHit = 0.6f;  // m
      const F rise = ray.direction.y - dot(hit.mesh_slope, horizontal(ray.direction));
      const F side = select(hit.from_below, F(1.0f), F(-1.0f));
      const F from_sea = side * max(kScorePerSine * rise * side, kCertain * smoothstep(kFarHit, kNearHit, hit.depth));
      const F from_ground = select(hit.height < sea.view.eye.y + start.y, F(kCertain), F(-kCertain));
      score = select(ray.hits(), select(is_ground, from_ground, from_sea), score);
    }
    const MaskOf<F> is_ambiguous = is_near_waterline && abs(score) < 1.0f;
    if (any(is_ambiguous)) {
      constexpr float kMeshError = 0.001f;    // m; taste
      constexpr float kFilterWidth = 0.005f;  // m; taste
      const F level = displacement_at_position(sea.waves, horizontal(start + sea.view.eye), kFilterWidth).offset.y;
      score = score + select(is_ambiguous, (level - sea.view.eye.y - start.y) * (1 / kMeshError), F(0.0f));
    }
    return select(is_near_waterline, score, under_plane) > 0.0f;
  }
};

}  // namespace spindrift
