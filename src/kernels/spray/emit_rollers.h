// The body of white water: lumps of froth that ride whitecaps, bores, hero waves and the wash of hulls. Each cell bears
// one lump after another, which travels with the crests, and swells wherever the foam beneath it is fresh.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/spray/breakers.h"
#include "kernels/spray/lives.h"
#include "kernels/spray/lumps.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_cells.h"
#include "kernels/spray/sprite.h"
#include "kernels/waves/focused_field.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// The share of a crest's speed at which its roller's lumps move.
inline constexpr float kRollerSpeed = 0.6f;  // taste

struct EmitRollers {
  SprayCells cells;
  WaveField waves;
  FoamField foam;
  Breakers breakers;
  float wash_height;  // m, of the heap astern of a hull
  float amount;       // up to 1
  Lives lives;
  SpriteProjector projector;

  [[nodiscard]] KERNEL_FN Extent extent() const { return cells.extent(); }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Cell<F> cell = cells.cell(at);
    if (!any(cell.within_range > 0.0f)) return;
    Life<F> life = lives.of_cell<F>(cell.seed);
    const Vec2<F> middle = cell.corner + life.random.in_square() * cell.size;

    Vec2<F> velocity = convert<F>(breakers.whitecap_velocity);
    F surf_share = 0.0f;
    F plunging = 0.0f;
    F presence = cell.within_range * life.envelope() * amount;
    if (breakers.surf_depth > 0) {
      constexpr float kDryHeight = 3;  // in amplitudes of the swash, which never reaches it
      const F depth = -waves.coast.ground.height(middle);
      presence = select(depth > -kDryHeight * waves.coast.swash, presence, F(0.0f));
      if (!any(presence > 0.0f)) return;
      surf_share = breakers.surf_share(depth);
      if (any(surf_share > 0.0f)) {
        const Vec2<F> uphill = breakers.uphill(waves.coast, middle);
        plunging = breakers.plunging(uphill);
        velocity = mix(velocity, breakers.surf_velocity(depth, uphill), surf_share);
      }
    }
    F hero_share = 0.0f;
    waves.focused.for_each_breaker([&](const FocusedGroup& group) KERNEL_INLINE {
      const F share = group.nearness_to_break(middle);
      velocity = mix(velocity, convert<F>(group.velocity), share);
      hero_share = max(hero_share, share);
    });
    const Vec2<F> rest = middle + velocity * ((life.age - 0.5f) * (kRollerSpeed * lives.length));
    const F wash = wash_height > 0 ? waves.wakes.at(rest, F(cell.size)).foam : F(0.0f);
    if (breakers.whitecap_height == 0 && !any(surf_share > 0.0f || wash > 0.0f || hero_share > 0.0f)) return;

    const F spacing = 0.5f * cell.size;
    const ShoreSample<F> shore = waves.coast.sample(rest, spacing);
    const Heap<F> heap = heap_at(rest, spacing, shore.surf, surf_share, plunging, wash);
    const F coarseness = cell.size * reciprocal(heap.height + 1e-6f);
    presence = presence * heap.activity * suitability(cell, coarseness);
    if (!any(presence > kLeastPresence)) return;

    const Displacement<F> water = sample_displacement(waves, rest, spacing, shore, Gust<F>{});
    if (waves.coast.is_on) {
      constexpr float kLeastThickness = 0.3f;  // of water that can bear a heap, in its heights; taste
      const F thickness = water.offset.y - waves.coast.ground.height(rest + horizontal(water.offset));
      presence = presence * saturate(thickness * reciprocal(kLeastThickness * heap.height + 1e-3f));
    }
    Particle<F> lump = lump_on(heap, water.slope, velocity, boil_at(middle, cell.size), cell.size, life);
    lump.position = lump.position + level_vector(rest) + water.offset;
    lump.presence = lump.presence * presence;
    constexpr float kShadowStart = 0.4f, kShadowFull = 0.9f;  // of Heap::front; taste
    add_lump(projector, lump, life, cell.reach,
             smoothstep(kShadowStart, kShadowFull, heap.front) * saturate(2.0f - coarseness));
  }

 private:
  template <class F>
  struct Heap {
    F activity;  // 0 to 1
    F height;    // m
    F front;     // 1 at the toe of a bore, and 0 from its crest back
  };

  static constexpr float kLarge = 0.88f;  // cells per heap height; taste

  // Lumps are about half as wide as the heap is high. Far away, wider and flatter ones stand for them.
  template <class F>
  [[nodiscard]] KERNEL_FN F suitability(const Cell<F>& cell, F coarseness) const {
    constexpr float kTooSmall = 0.22f, kSmall = 0.44f, kTooLarge = 1.3f, kFlat = 7.0f, kLost = 14.0f;  // as kLarge
    const F when_near = cell.size > cells.lod.nested ? F(0.0f) : smoothstep(kTooLarge, kLarge, coarseness);
    return smoothstep(kTooSmall, kSmall, coarseness) * smoothstep(kLost, kFlat, coarseness) *
           max(cell.past_finer, when_near);
  }

  // 0 to 1: boils several lumps wide, with hollows between.
  template <class F>
  [[nodiscard]] KERNEL_FN F boil_at(const Vec2<F>& place, float size) const {
    constexpr float kMean = 0.45f, kDeviation = 0.45f, kShrinkPerCell = 1.5f, kFilterCells = 2.5f;  // taste
    const int shrink = max(to_int(kShrinkPerCell / size), 1);
    return saturate(kMean + kDeviation * foam.pattern(3, place, F(rough_log2(kFilterCells * size)), shrink).a);
  }

  // Its position is from the water beneath it.
  template <class F>
  [[nodiscard]] KERNEL_FN Particle<F> lump_on(const Heap<F>& heap, const Vec2<F>& slope, const Vec2<F>& velocity,
                                              F boil, float size, Life<F>& life) const {
    // Taste: its height in heaps, its radius in cells, and the gaps that open behind the front.
    constexpr float kTossPerBoil = 1.1f, kSunk = 0.2f, kRandomToss = 0.5f, kMostHalfHeight = 0.75f;
    constexpr float kLeastRadius = 0.55f, kRadiusPerBoil = 0.7f, kRandomRadius = 0.9f, kGrowth = 0.4f;
    constexpr float kClosing = 2.2f, kGaps = 0.1f, kClosedFront = 1.2f;
    const F excess = max(size * reciprocal(heap.height + 1e-6f) - kLarge, 0.0f);
    const F toss = (kTossPerBoil * boil - kSunk + kRandomToss * square(life.random.uniform())) *
                   sqrt(4.0f * life.age * (1.0f - life.age)) * heap.activity * (1.0f - 0.5f * heap.front);
    const F radius = (kLeastRadius + kRadiusPerBoil * boil + kRandomRadius * square(square(life.random.uniform()))) *
                     size * (1.0f + kGrowth * (life.age - 0.5f));
    // Taste: the front of a heap leans back from its toe, which is shaded by all above it.
    constexpr float kFrontSlope = 1.2f, kLightPerToss = 1.1f, kLightWhenFar = 0.2f, kLightBehind = 0.15f;
    constexpr float kSunWithin = 0.1f, kSunPerFacing = 0.6f, kSkyWithin = 0.4f;
    const Vec3<F> normal =
        normal_of(slope - velocity * (kFrontSlope * heap.front * rough_rsqrt(dot(velocity, velocity) + 0.1f)));
    const F top = saturate(kLightPerToss * toss + kLightWhenFar * excess + kLightBehind * (1.0f - heap.front));
    return {.position = {0.0f, toss * heap.height, 0.0f},
            .velocity = level_vector(velocity),
            .radius = radius,
            .half_height = min(radius, kMostHalfHeight * heap.height),
            .stretch = {},
            .presence = saturate(kClosing * boil - kGaps + kClosedFront * heap.front + excess),
            .density = 1.0f,
            .sun = mix(saturate(kSunWithin + kSunPerFacing * dot(normal, projector.sun_direction)), 1.0f, top),
            .sky = mix(kSkyWithin, 1.0f, top),
            .pattern = life.random.in_square() - Vec2<F>{0.0f, life.age * (0.5f * kSpritePattern)}};  // it tumbles
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Heap<F> heap_at(const Vec2<F>& rest, F width, const Surf<F>& surf, F surf_share, F plunging,
                                          F wash) const {
    Heap<F> heap{0.0f, 0.0f, 0.0f};
    F sum = 1e-6f;
    const auto add = [&](F activity, F height, F front) {
      heap = {max(heap.activity, activity), heap.height + activity * height, max(heap.front, activity * front)};
      sum = sum + activity;
    };
    if (breakers.whitecap_height > 0) {
      // Taste: the height grows with the crest's compression.
      constexpr float kAtOnset = 0.6f, kPerDeviation = 0.7f, kLeast = 0.4f, kMost = 1.8f, kFront = 0.3f;
      const Breaking<F> breaking = breaking_at(foam, waves, rest, width, surf);
      add(whitecap_roller(foam, breaking),
          breakers.whitecap_height *
              clamp(kAtOnset + kPerDeviation * (breaking.compression - foam.fresh_threshold()), kLeast, kMost),
          kFront);
    }
    if (any(surf_share > 0.0f)) {
      constexpr float kToeAge = 0.04f, kTopAge = 0.2f;  // periods; taste
      const F intensity = surf_intensity(foam, rest, width);
      add(Breakers::roller(surf, intensity, plunging) * surf_share * min(foam.amount, 1.0f),
          Breakers::heap_height(waves.coast, surf, intensity), smoothstep(kTopAge, kToeAge, surf.foam_age(intensity)));
    }
    waves.focused.for_each_breaker([&](const FocusedGroup& group) KERNEL_INLINE {
      const WhiteWater<F> white = group.white_water(rest);
      add(white.roller * min(foam.amount, 1.0f), white.heap, white.front);
    });
    constexpr float kWashStart = 0.35f, kWashFull = 1.1f;  // covers; taste
    add(smoothstep(kWashStart, kWashFull, wash * min(foam.amount, 1.0f)), wash_height, 0.0f);
    return {heap.activity, heap.height * reciprocal(sum), heap.front};
  }
};

}  // namespace spindrift
