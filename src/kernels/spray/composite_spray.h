// Lays froth, mist, drops, veils of rain and the haze of a storm over the film.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/draw_froth.h"
#include "kernels/spray/draw_mist.h"
#include "kernels/spray/fragments.h"
#include "kernels/spray/froth_shadows.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_canvas.h"
#include "kernels/spray/spray_light.h"
#include "kernels/spray/sprite_bins.h"
#include "kernels/surface/view.h"

namespace spindrift {

struct CompositeSpray {
  SprayCanvas canvas;
  FrothImage froth_image;
  MistImage mist_image;
  View view;
  SprayLight light;
  FrothShadows shadows;
  // With many samples or with layers, spray has a film of its own, which is laid over the other after the last sample.
  Film mean;
  bool is_last_sample;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {canvas.film.rect.width, canvas.film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const bool is_empty = !canvas.bins.has_any(ParticleKind::kFroth, at) &&
                          !canvas.bins.has_any(ParticleKind::kDrop, at) && mist_image.planes == nullptr &&
                          !light.fills_air();
    Veil<F> veil = is_empty ? Veil<F>{} : veil_at(at);
    if (mean.planes != nullptr) {
      mean.add_sample(at, veil.radiance, F(0.0f), veil.opacity);
      if (!is_last_sample) return;
      veil = {mean.light(at), load(at, mean.row(kAlphaPlane, at.y))};
    }
    if (any(veil.opacity > 0.0f)) canvas.film.cover(at, veil.radiance, veil.opacity);
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN Veil<F> veil_at(Items<F> at) const {
    const PixelRect& rect = canvas.film.rect;
    const F depth = canvas.depth(at);
    LitLayer<F> froth{0.0f, 0.0f, 0.0f};
    F froth_depth = 0.0f;
    if (canvas.bins.has_any(ParticleKind::kFroth, at)) {
      froth = unpack_layer(load(at, row_of(froth_image.layers, at.y, rect.width)));
      froth_depth = select(froth.opacity > 0.0f, load(at, row_of(froth_image.depths, at.y, rect.width)), froth_depth);
    }
    const bool has_froth = any(froth.opacity > 0.0f);
    if (has_froth) froth = shadows.shade(froth, froth_depth, canvas.film, view.projection, at);
    const MistSums<F> wisps = mist_image.at(Items<F>{at.x + rect.x, at.y + rect.y, at.count}, depth);
    const MistSums<F> drops = sum_mist<ParticleKind::kDrop>(canvas, at, depth, light.sky.air_extinction.y);
    const F optical_depth = wisps.x + drops.x;
    if (!light.fills_air() && !has_froth && !any(optical_depth > 0.0f)) return {};
    const F per_sum = reciprocal(optical_depth + 1e-20f);
    return light.veil(view, view.film_position(at), depth, froth, froth_depth,
                      Mist<F>{optical_depth, (wisps.y + drops.y) * per_sum, (wisps.z + drops.z) * per_sum,
                              (wisps.w + drops.w) * per_sum});
  }
};

}  // namespace spindrift
