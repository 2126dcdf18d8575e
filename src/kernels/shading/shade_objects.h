// Shades objects, and composites them over the rest of the image.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/objects/trace.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/object_lighting.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/water_optics.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

struct ShadeObjects {
  VisibleSea sea;
  ObjectLayer layer;
  PhysicalShading physical;
  WaterOptics optics;
  float eye_depth;  // m
  int first_sample;
  Film behind;  // the background layer, of this sample alone; it may be the film itself
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const bool is_touched = layer.touches(sea.view, at);
    if (!is_touched && behind.planes == film.planes) return;
    Vec3<F> sum{};
    F cover = 0.0f;
    F nearest = 0.0f;  // 1/m
    const F inverse_depth = load(at, behind.row(kInverseDepthPlane, at.y));
    if (is_touched) {
      const PixelRay<F> ray = pixel_ray(sea, at);
      const F sea_depth = layer.depth_of_sea(sea, ray);
      const float weight = 1 / to_float(square(layer.supersampling));
      for (int sample = 0; sample < square(layer.supersampling); ++sample) {
        const ObjectSample<F> object_sample = layer.sample_at(sea.view, at, sample, sea_depth);
        if (!any(object_sample.is_shown)) continue;
        sum = sum +
              select(object_sample.is_shown, radiance(ray, object_sample, first_sample + sample) * weight, Vec3<F>{});
        cover = cover + select(object_sample.is_shown, F(weight), F(0.0f));
        nearest = max(nearest, select(object_sample.is_shown, inverse_depth_of(object_sample.depth), F(0.0f)));
      }
    }
    film.add_sample(at, sum + behind.light(at) * (1.0f - cover), select(cover > 0.0f, -nearest, inverse_depth),
                    mix(select(inverse_depth > 0.0f, F(1.0f), F(0.0f)), 1.0f, cover));
  }

 private:
  // Each sample traces one shadow ray and one ambient occlusion ray, on a spiral that is rotated per pixel.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const PixelRay<F>& ray, const ObjectSample<F>& object_sample,
                                           int sample) const {
    constexpr float kOffsetPerWidth = 0.01f;                        // of a ray's origin, in footprints; taste
    constexpr float kTurnPerSample = 0.25f, kTurnPerFour = 0.155f;  // turns; taste
    // Taste: the occlusion ray's bias up and along the normal, its length in foam widths, and its strength.
    constexpr float kUpBias = 0.35f, kNormalBias = 1.25f, kOcclusionRange = 3.0f;
    constexpr float kMinSkyVisibility = 0.3f, kOcclusionStrength = 0.7f;
    const Projection& projection = sea.view.projection;
    const F width = projection.divisor(object_sample.depth) * (1 / (projection.scale * to_float(layer.supersampling)));
    const ObjectSurface<F> surface = layer.instances.surface(object_sample.point, ray.direction, width);
    const Vec3<F> origin = object_sample.position +
                           surface.face_normal * (kShadowRayOffset * surface.foam_width + kOffsetPerWidth * width);
    // The R2 sequence (Roberts 2018).
    const F dither = fraction(dot(ray.film, Vec2f{0.7548777f, 0.5698403f}) * projection.scale);
    const SinCos<F> angle =
        sincos_turns(kTurnPerSample * (to_float(sample) + dither) + kTurnPerFour * to_float(sample >> 2));
    const Vec3<F> scatter{angle.cos, kUpBias, angle.sin};
    const Vec3<F> to_sun = physical.sky.sun_direction + Vec3<F>{angle.cos, angle.sin, angle.sin} * kSunRadius;
    F sun_visibility = 0.0f;
    F sky_visibility = 0.0f;
    // The first ray is the sun's, and the second the sky's.
    for (int ray_index = 0; ray_index < 2; ++ray_index) {
      const Vec3<F> direction = ray_index == 0 ? to_sun : normalized(surface.face_normal * kNormalBias + scatter);
      const F t_max = ray_index == 0 ? select(dot(surface.normal, to_sun) > 0.0f, F(kInfiniteDistance), F(-1.0f))
                                     : kOcclusionRange * surface.foam_width;
      sun_visibility = sky_visibility;
      sky_visibility = 1.0f - trace<false>(layer.instances, Ray<F>{origin, direction},
                                           select(object_sample.is_shown, t_max, F(-1.0f)))
                                  .found;
    }
    const F unshadowed = physical.cloud_shadow(horizontal(object_sample.position));
    sun_visibility = sun_visibility * unshadowed;
    const F distance = distance_along(sea.view, ray, object_sample.depth);
    const Vec3<F> in_air =
        physical.aerial_perspective(object_in_air(physical, surface, ray.direction, sun_visibility,
                                                  kMinSkyVisibility + kOcclusionStrength * sky_visibility, unshadowed),
                                    ray.direction, distance);
    if (!any(ray.is_submerged())) return in_air;
    const Vec3<F> inscattered = (optics.diffuse_inscatter(ray.direction) + optics.sun_inscatter(ray.direction)) *
                                optics.inscatter_length(F(eye_depth), ray.direction.y, distance);
    return select(ray.is_submerged(),
                  object_in_water(optics, surface, max(-object_sample.position.y, 0.0f), sun_visibility) *
                          exp(optics.extinction * -distance) +
                      inscattered,
                  in_air);
  }
};

}  // namespace spindrift
