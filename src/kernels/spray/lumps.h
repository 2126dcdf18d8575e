// A lump of froth as several sprites: its shadow, its core, and the smaller lumps and sheets that it bears when near.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/lives.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/sprite.h"

namespace spindrift {

// A dark patch at the lump's foot, ahead of it and away from the sun.
template <class F>
KERNEL_FN Particle<F> shadow_of(Particle<F> lump, F strength, const Vec3f& sun) {
  constexpr float kAhead = 0.5f, kDown = 0.6f, kWidth = 1.3f, kHeight = 0.8f, kOpacity = 0.32f, kSky = 0.06f;  // taste
  lump.position = lump.position + (normalized(lump.velocity) * kAhead - Vec3f{sun.x, kDown, sun.z}) * lump.half_height;
  lump.radius = kWidth * lump.radius;
  lump.half_height = kHeight * lump.half_height;
  lump.presence = lump.presence * strength;
  lump.density = kOpacity;
  lump.sun = 0.0f;
  lump.sky = kSky;
  return lump;
}

// It sits on the lump and takes its light and shade. A sheet flies off it with age.
template <class F>
KERNEL_FN Particle<F> bud_of(const Particle<F>& lump, bool is_sheet, Life<F>& life, const Vec3f& sun) {
  // All taste. Lengths are in the lump's radii.
  constexpr float kUpward = 0.55f, kSeat = 0.65f, kFlight = 1.3f, kSmallest = 0.3f, kLargest = 0.55f;
  constexpr float kSheetSize = 1.4f, kSheetStretch = 1.3f, kSheetOpacity = 0.55f, kErosion = 0.45f;
  constexpr float kSunAside = 0.7f, kPerFacing = 0.9f, kSkyAside = 0.9f, kPerRise = 0.3f;
  const Vec3<F> outward = normalized(life.random.scatter() + Vec3f{0, kUpward, 0});
  const F flight = is_sheet ? square(life.random.uniform()) * life.age * max(outward.y, 0.0f) : F(0.0f);
  const F radius =
      min(lump.radius * life.random.between(kSmallest, kLargest), lump.half_height) * (is_sheet ? kSheetSize : 1.0f);
  return {.position = lump.position +
                      outward * Vec3<F>{lump.radius, lump.half_height, lump.radius} * (kSeat + kFlight * flight),
          .velocity = lump.velocity,
          .radius = radius,
          .half_height = radius,
          .stretch = outward * (radius * (is_sheet ? kSheetStretch : 0.0f)),
          .presence = lump.presence * (1.0f - min(flight, kErosion)),
          .density = is_sheet ? kSheetOpacity : 1.0f,
          .sun = saturate(lump.sun * (kSunAside + kPerFacing * dot(outward, sun)) + flight),
          .sky = saturate(lump.sky * (kSkyAside + kPerRise * outward.y) + flight),
          .pattern = lump.pattern + life.random.in_square()};
}

// `reach` is that of its cell. `shadow` is from 0 to 1.
template <class F>
KERNEL_FN void add_lump(const SpriteProjector& projector, const Particle<F>& lump, Life<F>& life, F reach, F shadow) {
  constexpr int kMostBuds = 10, kBudsPerSheet = 4;  // taste
  constexpr float kBudsAtRange = 1.5f;              // taste
  const F buds = kBudsAtRange * (reciprocal(reach) - 1.0f);
  // One loop, so that the projector's code stands once.
  KERNEL_NO_UNROLL
  for (int bud = -2; bud < kMostBuds; ++bud) {
    if (bud >= 0 && !any(buds > to_float(bud))) break;
    const bool is_sheet = bud % kBudsPerSheet == 1;
    Particle<F> part = lump;
    if (bud == -2) part = shadow_of(lump, shadow, projector.sun_direction);
    if (bud >= 0) {
      part = bud_of(lump, is_sheet, life, projector.sun_direction);
      part.presence = part.presence * saturate(buds - to_float(bud));
    }
    projector.add(is_sheet ? ParticleKind::kSheet : ParticleKind::kFroth, part);
  }
}

}  // namespace spindrift
