// Spray that breaking crests throw, and that the wind tears from them. A particle is born near one time of a fixed
// lattice, from the sea as it then was, and flies on a closed-form path. No frame depends on the one before.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/spray/births.h"
#include "kernels/spray/breakers.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_cells.h"
#include "kernels/spray/sprite.h"
#include "kernels/waves/focused_field.h"

namespace spindrift {

inline constexpr float kSplashLife = 1.3f, kMistLife = 2.2f;  // s; taste

struct EmitSpray {
  SprayCells cells;
  Births births;
  FoamField foam;  // with the breaking of that time alone
  Breakers breakers;
  float spume;   // 0 up: how much the wind tears from whitecaps
  bool is_mist;  // or else splashes and drops
  SpriteProjector projector;

  [[nodiscard]] KERNEL_FN Extent extent() const { return cells.extent(); }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Cell<F> cell = cells.cell(at);
    const F shown = cell.within_range * cell.past_finer;
    if (!any(shown > 0.0f)) return;
    RandomStream<F> random(cell.seed, births.seed);
    const Vec2<F> rest = cell.corner + random.in_square() * cell.size;
    const WaveField& waves = births.waves;
    const F spacing = 0.5f * cell.size;
    F surf_share = 0.0f;
    if (breakers.surf_depth > 0) {
      constexpr float kFullDepth = 0.2f;  // m; taste
      const F depth = -waves.coast.ground.height(rest);
      surf_share = breakers.surf_share(depth) * saturate(depth * (1 / kFullDepth));
    }
    if (spume == 0 && !any(surf_share > 0.0f) && !waves.focused.has_white_water) return;
    const ShoreSample<F> shore = waves.coast.sample(rest, spacing, -births.age);

    Crest<F> crest{};
    if (spume > 0) {
      crest = {whitecap_roller(foam, breaking_at(foam, waves, rest, spacing, shore.surf)),
               convert<F>(breakers.whitecap_velocity), breakers.whitecap_height, spume};
    }
    if (any(surf_share > 0.0f)) crest = with_surf(crest, surf_share, rest, shore, spacing);
    waves.focused.for_each_breaker([&](const FocusedGroup& group)
                                       KERNEL_INLINE { crest = with_hero(crest, group, rest); });
    const F lag = births.lag(random);
    const F age = births.age - lag;
    const F presence = shown * crest.strength * Births::envelope(age, is_mist ? kMistLife : kSplashLife);
    if (!any(presence > kLeastPresence)) return;

    constexpr float kJetFilter = 0.3f;  // m; taste
    const Parcel<F> parcel{
        level_vector(rest + crest.velocity * lag) + sample_displacement(waves, rest, spacing, shore, Gust<F>{}).offset,
        sqrt(2.0f * breakers.gravity * crest.height),
        foam.pattern(1, rest + births.shift(), rough_log2(max(spacing, F(kJetFilter)))).a,
        max(age, 0.0f),
        presence,
        cell.size};
    if (is_mist) {
      add_mist(crest, parcel, random);
    } else {
      add_splash(crest, parcel, random);
    }
  }

 private:
  template <class F>
  struct Crest {
    F strength;        // 0 to 1
    Vec2<F> velocity;  // m/s
    F height;          // m, of its heap of white water
    F mistiness;
  };

  // The water that one cell throws.
  template <class F>
  struct Parcel {
    Vec3<F> origin;
    F rise;  // m/s, which would reach the heap's top
    F jet;   // standard normal: water leaves a crest in jets
    F age;   // s
    F presence;
    float size;  // m, of the cell
  };

  template <class F>
  [[nodiscard]] KERNEL_FN Crest<F> with_surf(const Crest<F>& whitecap, F surf_share, const Vec2<F>& rest,
                                             const ShoreSample<F>& shore, F spacing) const {
    constexpr float kMistPerMetre = 0.06f;                      // of the heap, with no wind; taste
    constexpr float kFeatherFull = 0.01f, kFeatherEnd = 0.03f;  // periods from the crest; taste
    const CoastField& coast = births.waves.coast;
    const Surf<F>& surf = shore.surf;
    const F intensity = surf_intensity(foam, rest, spacing);
    const F plunging = breakers.plunging(breakers.uphill(coast, rest));
    // The wind takes a veil from the very crest, even before it falls.
    const F feathering =
        is_mist ? surf.lip(intensity) * smoothstep(kFeatherEnd, kFeatherFull, abs(surf.age() - kCrestAge)) : F(0.0f);
    const F strength =
        max(Breakers::roller(surf, intensity, plunging), feathering) * surf_share * min(foam.amount, 1.0f);
    const F share = strength * reciprocal(strength + whitecap.strength + 1e-6f);
    const F height = Breakers::heap_height(coast, surf, intensity);
    return {max(strength, whitecap.strength),
            mix(whitecap.velocity, shore.heading * breakers.surf_speed(surf.depth), share),
            mix(whitecap.height, height * (1.0f + plunging * surf.impact(intensity)), share),
            mix(whitecap.mistiness, kMistPerMetre * min(height, 1.0f) + spume, share)};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Crest<F> with_hero(const Crest<F>& other, const FocusedGroup& group,
                                             const Vec2<F>& rest) const {
    constexpr float kMistiness = 0.05f, kThrow = 1.2f;  // taste
    const WhiteWater<F> white = group.white_water(rest);
    const F strength = white.roller * min(foam.amount, 1.0f);
    const F share = strength * reciprocal(strength + other.strength * (1.0f - strength) + 1e-6f);
    return {max(strength, other.strength), mix(other.velocity, convert<F>(group.velocity), share),
            mix(other.height, kThrow * white.heap, share), mix(other.mistiness, kMistiness + 0.5f * spume, share)};
  }

  template <class F>
  KERNEL_FN void add_splash(const Crest<F>& crest, const Parcel<F>& parcel, RandomStream<F>& random) const {
    // Taste: weak jets stay within the heap, and the rest rise at a share of Parcel::rise.
    constexpr float kWeakJet = 0.45f, kStrongJet = 0.9f, kRise = 0.55f, kRisePerJet = 0.35f, kMostRise = 1.35f;
    const F presence = parcel.presence * smoothstep(kWeakJet, kStrongJet, parcel.jet);
    if (!any(presence > kLeastPresence)) return;
    const Vec2<F> forward = crest.velocity * random.between(0.8f, 1.05f);
    const Vec3<F> thrown = level_vector(
        forward, parcel.rise * min(kRise + kRisePerJet * parcel.jet, kMostRise) * random.between(0.6f, 1.2f));
    // Taste: a sheet tears with age, and is left out where a cell is wider than the heap is high.
    constexpr float kWholeAtBirth = 0.9f, kTearing = 0.8f, kNoSheet = 3.0f, kFullHeight = 0.33f, kLargestDrop = 0.015f;
    const F whole = saturate(kWholeAtBirth - kTearing * parcel.age) *
                    smoothstep(kNoSheet, 1.0f, parcel.size * reciprocal(crest.height + 1e-6f));
    // Taste. Radii are in cells, and cross-sections in their areas.
    constexpr ByPart kScatter{0.12f, 0.12f, 0.45f}, kTerminalSpeed{14, 8, 8}, kRadius{1.6f, 1.2f, 0.04f};
    constexpr ByPart kGrowth{2.0f, 1.8f, 0}, kStretch{0.6f, 0.6f, 0}, kDensity{0.6f, 0.15f, 0.02f};
    KERNEL_NO_UNROLL
    for (int part = 0; part < 3; ++part) {
      const ParticleKind kind = part_of_splash(part);
      const bool is_sheet = kind == ParticleKind::kSheet;
      const Motion<F> now =
          after_flight<F>({parcel.origin, thrown + random.scatter() * (parcel.rise * kScatter[part])},
                          convert<F>(births.wind), kTerminalSpeed[part], breakers.gravity, parcel.age);
      F radius = min(F(parcel.size), 0.5f * crest.height) * random.between(0.7f, 1.3f) *
                 (kRadius[part] + kGrowth[part] * parcel.age);
      if (kind == ParticleKind::kDrop) radius = min(radius, kLargestDrop);
      projector.add(
          kind, Particle<F>{.position = now.position,
                            .velocity = now.velocity,
                            .radius = kind == ParticleKind::kMist ? max(radius, parcel.size) : radius,
                            .half_height = radius,
                            .stretch = (now.velocity - level_vector(crest.velocity)) * (radius * kStretch[part]),
                            .presence = is_sheet ? presence * whole * min(births.amount, 1.0f) : presence,
                            .density = kDensity[part] * (is_sheet ? whole
                                                                  : births.amount * square(parcel.size) *
                                                                        min(crest.height * (1 / kFullHeight), 1.0f)),
                            .sun = random.between(0.7f, 1.0f),
                            .sky = 1.0f,
                            .pattern = random.in_square()});
    }
  }

  template <class F>
  KERNEL_FN void add_mist(const Crest<F>& crest, const Parcel<F>& parcel, RandomStream<F>& random) const {
    // Taste: eddies bear most of a drop's weight, and carry it up and aside at these shares of the wind's speed.
    constexpr float kBorne = 0.6f, kUpdraught = 0.1f, kEddies = 0.05f;
    const float wind_speed = sqrt(dot(births.wind, births.wind));
    const F terminal_speed = random.between(1.0f, 3.5f);  // m/s, for radii of 0.13 to 0.45 mm
    Vec3<F> air = births.wind * random.between(0.75f, 1.2f);
    air = air + random.scatter() * (kEddies * wind_speed);
    air.y = air.y + kBorne * terminal_speed + kUpdraught * wind_speed * random.uniform();
    const Motion<F> start{parcel.origin, level_vector(crest.velocity, parcel.rise * random.between(0.8f, 1.8f))};
    const Motion<F> now = after_flight<F>(start, air, terminal_speed, breakers.gravity, parcel.age);

    // Taste: its height in heaps, the seconds of flight that it is drawn out by, and its area for each second's cell.
    constexpr float kHeight = 0.8f, kGrowth = 1.6f, kWidthInCells = 0.8f, kTrail = 0.16f, kTrailGrowth = 0.4f,
                    kMostTrail = 0.48f;
    constexpr float kFlux = 0.5f, kPerJet = 0.7f, kFallOut = 0.6f / kMistLife;
    const F half_height = crest.height * (kHeight + kGrowth * parcel.age);
    projector.add(ParticleKind::kMist,
                  Particle<F>{.position = now.position,
                              .velocity = now.velocity,
                              .radius = sqrt(square(half_height) + square(kWidthInCells * parcel.size)),
                              .half_height = half_height,
                              .stretch = (now.velocity - level_vector(crest.velocity)) *
                                         min(kTrail + kTrailGrowth * parcel.age, kMostTrail),
                              .presence = parcel.presence * square(1.0f - kFallOut * parcel.age),
                              .density = kFlux * births.amount * births.step * square(parcel.size) * crest.mistiness *
                                         square(max(1.0f + kPerJet * parcel.jet, 0.0f)),
                              .sun = 1.0f,
                              .sky = random.between(0.7f, 1.0f),
                              .pattern = random.in_square()});
  }
};

}  // namespace spindrift
