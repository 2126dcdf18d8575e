// Adds the lamps' light to the sea: their glitter, and what foam and the water itself send back.
#pragma once

#include "kernels/film/film.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/shading/lamps.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/rough_water.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct AddLampsOnSea {
  VisibleSea sea;
  PhysicalShading physical;
  Instances instances;
  Lamps lamps;
  Film film;
  // Each is 1, or 0 to leave that part out.
  float of_glitter = 1, of_foam = 1, of_body = 1;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRay<F> ray = pixel_ray(sea, at);
    if (!any(ray.hits_sea_from_above())) return;
    const SeaPoint<F> point = sea_point(sea, ray, sea_hit(sea, ray));
    const Foam<F> foam = sample_foam(sea.foam, sea.waves, point.context);
    const Footprint<F>& footprint = point.context.footprint;
    const float fine = physical.ripple_slope_variance;
    const RoughWater<F> surface = physical.glints.facet(
        rough_water(ray.direction * -1.0f, point.slope, point.gradients.roughness + Covariance<F>{fine, fine, 0.0f}),
        point.context.rest, footprint.width);
    const Vec3<F> normal = normal_of(point.slope);
    const F sigma = rough_sqrt(variance_along(physical.sea_slopes, footprint.along) + 1e-6f);
    const F foam_brdf = foam.cover * mix(F(kThinFoamAlbedo), F(kThickFoamAlbedo), foam.thickness) * (of_foam / kPi);
    constexpr float kReachesBubbles = 0.3f;  // of a lamp's slanting light; taste
    const Vec3<F> body = (physical.deep_water + physical.bubbly_water * (kReachesBubbles * foam.bubbles)) *
                         (of_body * (1.0f - foam.cover));

    const Vec3<F> position{point.position.x, point.altitude, point.position.y};
    const F spread = square(footprint.length) * (1.0f / 12);
    const Vec3<F> radiance = lamps.reflected(
        instances, position, spread, negligible_beside(physical.sky_irradiance),
        [&](const Lamplight<F>& light) KERNEL_INLINE {
          // The lamp's size, and its parallax over the pixel, turn the facet that mirrors it by half as much.
          const F parallax = (square(kLampRadius) / 16 + square(footprint.width) * (1.0f / 48)) *
                             reciprocal(square(light.distance) + spread);
          RoughWater<F> widened = surface;
          widened.roughness = surface.roughness + Covariance<F>{parallax, parallax, 0.0f};
          // Far from a low lamp, the waves between hide all but their crests.
          const F unshadowed =
              masking_of(sigma,
                         light.direction.y + rough_reciprocal(physical.inverse_height_sigma * light.distance + 1e-6f))
                  .unmasked;
          const F cosine = dot(normal, light.direction);
          const F glitter =
              sun_glitter(widened, specular_facet(widened, light.direction)) * (of_glitter * (1.0f - foam.cover));
          return (body * max(cosine, 0.0f) + grey(glitter + foam_brdf * mean_positive_part(cosine, F(kFoamWrap)))) *
                 unshadowed;
        });
    film.add(at, select(ray.hits_sea_from_above(), radiance * exp(physical.sky.air_extinction * -point.distance),
                        Vec3<F>{}));
  }
};

}  // namespace spindrift
