// Shades objects, and composites them over the rest of the image.
#pragma once

#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/objects/trace.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/lamps.h"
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
  const float* occlusion;  // the sky's visibility, at each pixel of the layer's rectangle
  Film behind;             // the background layer, of this sample alone; it may be the film itself
  Film film;
  Lamps lamps;
  const int* holdouts;  // 1 for each object that is one; null if none is
  FilmLayers layers;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const bool is_touched = layer.touches(sea.view, at);
    if (!is_touched && behind.planes == film.planes) return;
    Vec3<F> sum{};
    F cover = 0.0f;
    F held_out = 0.0f;  // the part of that cover which has no light and no alpha
    F nearest = 0.0f;   // 1/m
    const F inverse_depth = load(at, behind.row(kInverseDepthPlane, at.y));
    if (is_touched) {
      const PixelRay<F> ray = pixel_ray(sea, at);
      const F sea_depth = layer.depth_of_sea(sea, ray);
      const float weight = 1 / to_float(square(layer.supersampling));
      const PixelRect& rect = sea.view.projection.rect;
      const F sky_visibility = gather(row_of(occlusion, at.y + rect.y - layer.rect.y, layer.rect.width),
                                      clamp(columns(at) + (rect.x - layer.rect.x), 0, layer.rect.width - 1));
      for (int sample = 0; sample < square(layer.supersampling); ++sample) {
        ObjectSample<F> seen = layer.sample_at(sea.view, at, sample, sea_depth);
        F transmittance = 1.0f;
        // Front to back, through glass and cut-outs.
        KERNEL_NO_UNROLL
        for (int depth = 0; depth < kMaxObjectLayers; ++depth) {
          if (!any(seen.is_shown)) break;
          const PremultipliedRgba<F> light = shade(ray, seen, first_sample + sample, sky_visibility);
          const F share = select(seen.is_shown, light.cover * (weight * transmittance), F(0.0f));
          const MaskOf<F> is_drawn =
              holdouts != nullptr ? seen.is_shown && gather(holdouts, seen.point.object) == 0 : seen.is_shown;
          sum = sum + select(is_drawn, light.radiance * (weight * transmittance), Vec3<F>{});
          held_out = held_out + select(is_drawn, F(0.0f), share);
          add_to_mattes(at, seen.point.object, share);
          transmittance = select(seen.is_shown, transmittance * (1.0f - light.cover), transmittance);
          nearest = max(nearest, select(seen.is_shown && light.cover > 0.3f, inverse_depth_of(seen.depth), F(0.0f)));
          seen.is_shown = seen.is_shown && transmittance > 0.0f;
          if (!layer.instances.materials.has_clear_parts || !any(seen.is_shown)) break;
          seen = layer.behind(sea.view, seen, sea_depth);
        }
        cover = cover + weight * (1.0f - transmittance);
      }
      if (const SampleParts& parts = physical.parts; parts.planes != nullptr) {
        parts.part(SampleParts::kObjects).write(at, sum);
        store(at, parts.part(SampleParts::kObjectCover).row(0, at.y), cover);
      }
    }
    film.add_sample(at, sum + behind.light(at) * (1.0f - cover), select(nearest > 0.0f, -nearest, inverse_depth),
                    max(mix(behind.alpha(at), 1.0f, cover) - held_out, 0.0f));
  }

 private:
  template <class F>
  KERNEL_FN void add_to_mattes(Items<F> at, IntOf<F> object, F cover) const {
    KERNEL_NO_UNROLL
    for (int matte = kFirstObjectMatte; matte < layers.matte_count; ++matte) {
      const MaskOf<F> is_its_own = object == matte - kFirstObjectMatte && cover > 0.0f;
      if (any(is_its_own)) layers.add_cover(at, matte, select(is_its_own, cover * film.weight, F(0.0f)));
    }
  }

  // The shadow ray takes a point of the sun's rim, on a spiral that is rotated per pixel.
  template <class F>
  [[nodiscard]] KERNEL_FN F sun_visibility_at(const PixelRay<F>& ray, const ObjectSurface<F>& surface,
                                              const Vec3<F>& origin, MaskOf<F> is_wanted, int sample) const {
    constexpr float kTurnPerSample = 0.25f, kTurnPerFour = 0.155f;  // turns; taste
    // The R2 sequence (Roberts 2018).
    const F dither = fraction(dot(ray.film, Vec2f{0.7548777f, 0.5698403f}) * sea.view.projection.scale);
    const SinCos<F> angle =
        sincos_turns(kTurnPerSample * (to_float(sample) + dither) + kTurnPerFour * to_float(sample >> 2));
    const Vec3<F> to_sun = physical.sky.sun_direction + Vec3<F>{angle.cos, angle.sin, angle.sin} * kSunRadius;
    const F t_max = select(is_wanted && dot(surface.normal, to_sun) > 0.0f, F(kInfiniteDistance), F(-1.0f));
    return 1.0f - trace<RayKind::kShadow>(layer.instances, Ray<F>{origin, to_sun}, t_max).found;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> lamplight(const PixelRay<F>& ray, const ObjectSurface<F>& surface,
                                            const Vec3<F>& origin, MaskOf<F> is_there, F width,
                                            F sky_visibility) const {
    // Taste: a deck and the water throw a little of a lamp's light into its shadows, from about this far round it.
    constexpr float kBounce = 0.03f / kPi, kBounceSpread = 9;  // m^2
    Vec3<F> bounced{};
    for (int lamp = 0; lamp < lamps.count; ++lamp)
      bounced = bounced + lamps.light_at(lamp, origin, kBounceSpread).irradiance;
    return bounced * surface.albedo * (kBounce * sky_visibility * surface.coverage * surface.opacity) +
           lamps.reflected(layer.instances, origin, square(width), negligible_beside(physical.sky_irradiance),
                           [&](const Lamplight<F>& light) KERNEL_INLINE {
                             return select(is_there, direct_reflection(surface, ray.direction, light.direction),
                                           Vec3<F>{});
                           });
  }

  // Of the waves where a glossy surface's mirrored ray meets mean sea level, filtered to that ray's cone.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> mirrored_sea_slope(const PixelRay<F>& ray, const ObjectSample<F>& seen,
                                                     const ObjectSurface<F>& surface, F width) const {
    constexpr float kGlossy = 0.3f, kMatt = 0.45f;               // of roughness; taste
    constexpr float kLeastDescent = 0.01f, kLeastHeight = 0.1f;  // the second in metres
    const Vec3<F> reflected = reflect(ray.direction * -1.0f, surface.normal);
    const F gloss = select(seen.is_shown && reflected.y < 0.0f, smoothstep(kMatt, kGlossy, surface.roughness), F(0.0f));
    if (!any(gloss > 0.0f)) return {};
    const F descent = max(-reflected.y, kLeastDescent);
    const F path = max(seen.position.y, kLeastHeight) * reciprocal(descent);
    const F cone = width + path * (square(surface.roughness) + 1 / sea.view.projection.scale);
    return open_water_slope(sea.waves, horizontal(seen.position + reflected * path), cone * rsqrt(descent)) * gloss;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN PremultipliedRgba<F> shade(const PixelRay<F>& ray, const ObjectSample<F>& seen, int sample,
                                                     F sky_visibility) const {
    const F width = layer.sample_width(sea.view, seen.depth);
    ObjectSurface<F> surface = layer.instances.surface<true>(seen.point, ray.direction, width);
    const MaskOf<F> is_there = seen.is_shown && surface.coverage > 0.0f;
    if (!any(is_there)) return {};
    const Vec3<F> origin = ray_origin_on(surface, seen.position, width);
    if (any(surface.wetness > 0.0f))
      surface.wet_by(select(is_within_hull(layer.instances, origin), F(0.0f), surface.wetness));
    const F unshadowed = physical.cloud_shadow(horizontal(seen.position));
    const F sun_visibility = unshadowed * sun_visibility_at(ray, surface, origin, is_there, sample);
    // The occlusion is that of the first solid surface, and not of any glass before it.
    constexpr float kLeastSky = 0.1f;  // taste
    const F sky = select(surface.opacity < 0.5f, F(1.0f), mix(kLeastSky, 1.0f, sky_visibility));
    const F distance = distance_along(sea.view, ray, seen.depth);
    PremultipliedRgba<F> lit = object_in_air(physical, surface, ray.direction, {sun_visibility, sky, unshadowed},
                                             mirrored_sea_slope(ray, seen, surface, width));
    if (lamps.count > 0) lit.radiance = lit.radiance + lamplight(ray, surface, origin, is_there, width, sky);
    const Vec3<F> in_air =
        physical.aerial_perspective(lit.radiance * reciprocal(max(lit.cover, 1e-6f)), ray.direction, distance) *
        lit.cover;
    const MaskOf<F> is_wet = layer.is_wet(ray, seen);
    if (!any(is_wet)) return {in_air, lit.cover};
    const Vec3<F> inscattered = (optics.diffuse_inscatter(ray.direction) + optics.sun_inscatter(ray.direction)) *
                                optics.inscatter_length(F(eye_depth), ray.direction.y, distance);
    const Vec3<F> in_water = object_in_water(optics, surface, max(-seen.position.y, 0.0f), sun_visibility) *
                             exp(optics.extinction * -distance);
    return {select(is_wet, (in_water + inscattered) * lit.cover, in_air), lit.cover};
  }
};

}  // namespace spindrift
