// Shades each pixel once, with one of the shading models, and exposes the film. Land, and all that is seen from under
// water, is left black for the kernels after.
#pragma once

#include "kernels/film/film.h"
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
    film.prepare_to_expose(at);
    prefetch_below(sea, at);
    const PixelRay<F> ray = pixel_ray(sea, at);
    Vec3<F> radiance{};
    F nearness = 0.0f;
    const MaskOf<F> shows_sea = ray.hits_sea_from_above();
    if (any(shows_sea)) {
      SeaPoint<F> point = sea_point(sea, ray, sea_hit(sea, ray));
      if constexpr (requires { model.stir(point); }) model.stir(point);
      radiance =
          select(shows_sea, model.sea(sea.waves, ray, point, sample_foam(sea.foam, sea.waves, point.seen)), radiance);
      nearness = select(shows_sea, nearness_of(point.depth), nearness);
    }
    if (!film.has_alpha && any(ray.id == kSkyId))
      radiance = select(ray.id == kSkyId, model.background(ray, 1.0f / sea.view.projection.scale), radiance);
    film.expose(at, radiance, nearness);
  }
};

}  // namespace spindrift
