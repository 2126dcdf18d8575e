// Finds the froth at each pixel: its opacity, its depth, and its light before any shadow.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/fragments.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_canvas.h"
#include "kernels/spray/sprite.h"
#include "kernels/spray/sprite_bins.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Set only in tiles that have froth: a packed LitLayer, and its depth.
struct FrothImage {
  int* layers;
  float* depths;
};

// Opaque froth also goes into the film's depths, where it hides mist and casts shadows.
struct DrawFroth {
  SprayCanvas canvas;
  FrothImage out;
  Vec3f sun_in_view, up_in_view;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {canvas.film.rect.width, canvas.film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    if (!canvas.bins.has_any(ParticleKind::kFroth, at)) return;
    const F depth = canvas.depth(at);
    FrothFragments<F> fragments;
    canvas.bins.for_each(ParticleKind::kFroth, at, [&](const Sprite& sprite, const Vec2<F>& pixel) KERNEL_INLINE {
      add_froth(fragments, sprite, pixel, depth);
    });
    const LitLayer<F> layer = fragments.resolve();
    const F own_depth = fragments.typical_depth();
    const int width = canvas.film.rect.width;
    store(at, row_of(out.layers, at.y, width), pack_layer(layer));
    store(at, row_of(out.depths, at.y, width), own_depth);
    float* inverse_depths = canvas.film.row(kInverseDepthPlane, at.y);
    store(at, inverse_depths,
          select(fragments.opaque_depth() < kBeyondAll, -inverse_depth_of(own_depth), load(at, inverse_depths)));
  }

 private:
  // A ball whose outline and face are roughened by the noise. With less presence, only the noise's peaks are left.
  template <class F>
  KERNEL_FN void add_froth(FrothFragments<F>& froth, const Sprite& sprite, const Vec2<F>& pixel, F depth) const {
    // Taste: levels in standard deviations of the noise, and depths in the sprite's half depths.
    constexpr float kCore = 4.2f, kRim = -1.9f, kErosion = 4.2f, kSoftness = 0.36f, kHoles = 1.6f, kFlatness = 1.6f;
    constexpr float kBulge = 0.8f, kRelief = 0.09f, kReach = kBulge + 4.1f * kRelief, kContact = 0.35f;
    const bool is_sheet = sprite.detail >= to_float(kSheetDetail);
    const Vec2<F> place = sprite.on_disc(pixel);
    const F inside = 1.0f - dot(place, place);
    if (!any(inside > 0.0f && min(depth, froth.opaque_depth()) > sprite.depth - kReach * sprite.half_depth)) return;
    const Channels<F> texel =
        sprite.noise_at(is_sheet ? canvas.lace : canvas.noise, place, to_int(sprite.detail) % kFrothDetail);
    const Filtered<F> lumps = filtered_normal(texel);
    const F level = lumps.mean + (is_sheet ? kCore * min(kFlatness * inside, 1.0f) - kHoles : kCore * inside) +
                    (kRim - kErosion * (1 - sprite.presence));
    const F own_depth = sprite.depth - sprite.half_depth * (kBulge * inside + kRelief * lumps.mean);
    // The step stands for the normal distribution, and a half width of root 5 gives it the same variance. A little
    // spare opacity lets a large sprite be quite opaque.
    constexpr float kStepHalfWidth = 2.236f, kRimFade = 8, kSpare = 1.06f, kFadeIn = 4;
    const F per_deviation = rough_rsqrt(lumps.variance + square(kSoftness));
    const F opacity = smoothstep(-kStepHalfWidth, kStepHalfWidth, level * per_deviation) * saturate(kRimFade * inside) *
                      saturate((depth - own_depth) * (1 / (kContact * sprite.half_depth))) *
                      min(kSpare * sprite.opacity * min(kFadeIn * sprite.presence, 1.0f), 1.0f);
    if (!any(opacity > 0.0f && !(own_depth > froth.opaque_depth()))) return;
    // Only the pixel's higher noise is seen. This fits the mean of a truncated normal: the inverse Mills ratio.
    const F rise = lumps.variance * per_deviation * 0.8f * square(max(1.0f - level * per_deviation * (1 / 2.6f), 0.0f));
    Channels<F> seen = texel;
    seen.a = seen.a + rise;
    const Vec2<F> light = light_on(place, seen, level + rise);
    froth.add(own_depth, opacity, saturate(light.x * sprite.sun), saturate(light.y * sprite.sky));
  }

  // The shares of the sun and of the sky. Light spreads far within froth, so its shading is soft.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> light_on(const Vec2<F>& place, const Channels<F>& texel, F level) const {
    // All taste.
    constexpr float kRoundness = 0.8f, kBump = 0.17f, kExposure = 0.9f, kShadePerLevel = 0.08f, kShadeBelow = 0.25f;
    constexpr float kSunThrough = 0.25f, kSkyOnSides = 0.8f, kSkyOnTop = 0.3f;
    constexpr float kThinLevel = 1.2f, kMostThinness = 0.6f, kSunOnThin = 0.5f, kSkyOnThin = 0.9f;
    const Vec2<F> tilt = place * kRoundness - Vec2<F>{texel.c, texel.d} * kBump;
    const F per_length = rough_rsqrt(1.0f + dot(tilt, tilt));
    const auto facing = [&](const Vec3f& in_view) {
      return (tilt.x * in_view.x + tilt.y * in_view.y - in_view.z) * per_length;
    };
    const F exposure = saturate(kExposure + kShadePerLevel * texel.a - kShadeBelow * max(place.y, 0.0f));
    const Vec2<F> thick{mix(kSunThrough, 1.0f, square(0.5f + 0.5f * facing(sun_in_view))) * square(exposure),
                        (kSkyOnSides + kSkyOnTop * facing(up_in_view)) * exposure};
    return mix(thick, Vec2f{kSunOnThin, kSkyOnThin}, kMostThinness * saturate(1.0f - level * (1 / kThinLevel)));
  }
};

}  // namespace spindrift
