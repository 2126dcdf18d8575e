// Deferred shading: each pixel is shaded once with one of the models, and added to the film. Land, and everything seen
// from under water, is left black for later kernels.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

template <class Model>
struct ShadePixels {
  VisibleSea sea;
  Model model;
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    film.prefetch_pixels(at);
    prefetch_below(sea, at);
    const PixelRay<F> ray = pixel_ray(sea, at);
    Vec3<F> radiance{};
    F inverse_depth = 0.0f;
    const MaskOf<F> shows_sea = ray.hits_sea_from_above();
    if (any(shows_sea)) {
      SeaPoint<F> point = sea_point(sea, ray, sea_hit(sea, ray));
      if constexpr (requires { model.add_contact_foam(point); }) model.add_contact_foam(point);
      radiance = select(shows_sea, model.sea(sea.waves, ray, point, sample_foam(sea.foam, sea.waves, point.context)),
                        radiance);
      inverse_depth = select(shows_sea, inverse_depth_of(point.depth), inverse_depth);
    }
    if (!film.has_alpha && any(ray.id == kSkyId))
      radiance = select(ray.id == kSkyId, model.background(ray, 1.0f / sea.view.projection.scale), radiance);
    film.add_sample(at, radiance, inverse_depth);
  }
};

}  // namespace spindrift
