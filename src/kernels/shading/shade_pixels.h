// Deferred shading: each pixel is shaded once with one of the models, and added to the film. Land, and everything seen
// from under water, is left black for later kernels.
#pragma once

#include "kernels/film/film.h"
#include "kernels/foam/foam_field.h"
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
  struct State {
    PixelRay<F> ray;
    SeaPoint<F> point;
    Foam<F> foam;
  };
  static constexpr int kPhases = 4;

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    State<F> state;
    run_phase<0>(at, state);
    run_phase<1>(at, state);
    run_phase<2>(at, state);
    run_phase<3>(at, state);
  }

  template <int Phase, class F>
  KERNEL_FN void run_phase(Items<F> at, State<F>& state) const {
    auto& [ray, point, foam] = state;
    if constexpr (Phase == 0) {
      prefetch_below(sea, at);
      ray = pixel_ray(sea, at);
      if (any(ray.hits_sea_from_above())) point = point_on_mesh(sea, ray, sea_hit(sea, ray));
    } else if constexpr (Phase == 1) {
      if (any(ray.hits_sea_from_above())) add_slopes(sea, point);
    } else if constexpr (Phase == 2) {
      film.prefetch_pixels(at);
      if (!any(ray.hits_sea_from_above())) return;
      if constexpr (requires { model.add_contact_foam(point); }) model.add_contact_foam(point);
      foam = sample_foam(sea.foam, sea.waves, point.context);
    } else {
      shade(at, state);
    }
  }

 private:
  template <class F>
  KERNEL_FN void shade(Items<F> at, const State<F>& state) const {
    const auto& [ray, point, foam] = state;
    Vec3<F> radiance{};
    F inverse_depth = 0.0f;
    if (const MaskOf<F> shows_sea = ray.hits_sea_from_above(); any(shows_sea)) {
      radiance = select(shows_sea, model.sea(sea, ray, point, foam, at), radiance);
      inverse_depth = select(shows_sea, inverse_depth_of(point.depth), inverse_depth);
    }
    if (!film.is_sky_clear && any(ray.id == kSkyId))
      radiance = select(ray.id == kSkyId, model.background(ray, 1.0f / sea.view.projection.scale), radiance);
    const F sky_alpha = select(ray.id == kSkyId, F(film.is_sky_clear ? 0.0f : 1.0f), F(0.0f));
    film.add_sample(at, radiance, inverse_depth, select(ray.hits_sea_from_above(), F(1.0f), sky_alpha));
  }
};

}  // namespace spindrift
