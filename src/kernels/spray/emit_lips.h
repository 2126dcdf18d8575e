// The lip of a plunging breaker: a parabola from the crest, swept along it, and as long as the break has gone (after
// Malan 2022). Streaks of froth run down it.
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
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_cells.h"
#include "kernels/spray/sprite.h"

namespace spindrift {

struct EmitLips {
  SprayCells cells;
  WaveField waves;
  FoamField foam;
  Breakers breakers;
  float amount;  // up to 1
  Lives lives;
  SpriteProjector projector;

  [[nodiscard]] KERNEL_FN Extent extent() const { return cells.extent(); }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Cell<F> cell = cells.cell(at);
    Life<F> life = lives.of_cell<F>(cell.seed);
    Vec2<F> rest = cell.corner + life.random.in_square() * cell.size;
    const F depth = -waves.coast.ground.height(rest);
    F presence =
        cell.within_range * cell.past_finer * breakers.surf_share(depth) * saturate(depth) * amount * life.envelope();
    if (!any(presence > kLeastPresence)) return;
    const Vec2<F> uphill = breakers.uphill(waves.coast, rest);
    const Vec2<F> velocity = breakers.surf_velocity(depth, uphill);
    rest = rest + velocity * ((life.age - 0.5f) * lives.length);

    // A cell near a crest moves onto it, by one step of Newton's method. A loop, so that the sum's code stands once.
    constexpr float kStripFull = 5, kStripEnd = 8;       // cells each side of the crest; taste
    constexpr float kNearAge = 0.1f, kFarAge = 0.15f;    // periods from it, within which the step holds
    constexpr float kUnbroken = -0.3f, kNearly = -0.2f;  // of progress
    const F spacing = 0.5f * cell.size;
    ShoreSample<F> shore{};
    KERNEL_NO_UNROLL
    for (int step = 0; step < 2; ++step) {
      shore = waves.coast.sample(rest, spacing);
      if (step == 1) break;
      const F behind = shore.surf.age() - kCrestAge;
      presence = presence * smoothstep(kStripEnd, kStripFull, abs(behind) * shore.wavelength * (1 / cell.size)) *
                 smoothstep(kFarAge, kNearAge, abs(behind)) * smoothstep(kUnbroken, kNearly, shore.surf.progress(0.0f));
      if (!any(presence > kLeastPresence)) return;
      rest = rest + shore.heading * (behind * shore.wavelength);
    }
    const F unevenness = surf_intensity(foam, rest, spacing);
    presence = presence * shore.surf.lip(unevenness);
    if (!any(presence > kLeastPresence)) return;

    constexpr float kSpilling = 0.3f, kRagged = 0.07f;  // of a full lip; taste
    const F strand = foam.pattern(1, rest, rough_log2(spacing), 3).a;
    const F gone = min((shore.surf.progress(unevenness) - kLipThrown) * (1 / (kLipLands - kLipThrown)), 1.0f);
    add_streak(
        Lip<F>{level_vector(rest) + sample_displacement(waves, rest, spacing, shore, Gust<F>{}).offset, shore.heading,
               velocity, 2.0f * waves.coast.breaking_amplitude(shore.surf.depth) * min(shore.surf.size(), 1.0f),
               max(gone * mix(kSpilling, 1.0f, breakers.plunging(uphill)) * (1.0f + kRagged * strand), 0.05f), strand},
        presence, cell.size, life);
  }

 private:
  template <class F>
  struct Lip {
    Vec3<F> root;
    Vec2<F> heading, velocity;
    F height;  // m, of the wave
    F length;  // 1 as it lands
    F strand;  // standard normal
  };

  // A sheet, with a wisp of drops, which runs from the root to the tip in its life.
  template <class F>
  KERNEL_FN void add_streak(const Lip<F>& lip, F presence, float size, Life<F>& life) const {
    // Taste: lengths are in heights of the wave.
    constexpr float kThrow = 1.25f, kFall = 0.9f, kScatter = 0.08f, kMostRadius = 0.17f, kStreak = 0.35f;
    const F along = lip.length * life.age;
    const Vec3<F> tangent = normalized(level_vector(lip.heading * kThrow, -2.0f * kFall * along));
    const Vec3<F> offset =
        level_vector(lip.heading * kThrow, -kFall * along) + life.random.scatter() * (kScatter * along);
    // Taste: it is glassy at the root, and takes in air toward the tip. A short lip is all tip.
    constexpr float kAirAtRoot = 0.25f, kGlassiness = 0.3f, kAirPerStrand = 0.22f, kShortAir = 0.6f, kShort = 0.2f;
    const F aerated = saturate(square(life.age) + kAirAtRoot - kGlassiness * lip.length * (1.0f - life.age) +
                               kAirPerStrand * lip.strand + kShortAir * saturate(1.0f - lip.length * (1 / kShort)));
    // Taste: it frays at the tip, and where a cell is too coarse for it.
    constexpr float kWhole = 0.6f, kWholePerAir = 0.35f, kFraying = 0.3f, kCoarse = 0.55f, kPerCell = 0.05f;
    constexpr float kClearOpacity = 0.15f, kWhiteOpacity = 0.7f, kClearSun = 0.06f, kClearSky = 0.2f;
    const F radius = min(size * life.random.between(0.7f, 1.5f), kMostRadius * lip.height);
    Particle<F> streak{
        .position = lip.root + offset * (along * lip.height),
        .velocity = level_vector(lip.velocity),
        .radius = max(radius, 0.5f * size),
        .half_height = radius,
        .stretch = tangent * (kStreak * lip.height * lip.length * min(1.0f - 0.7f * life.age, 2.5f * life.age)),
        .presence = presence * min(kCoarse + lip.height * (kPerCell / size), 1.0f) *
                    (kWhole + kWholePerAir * aerated - kFraying * square(square(life.age))),
        .density = mix(kClearOpacity, kWhiteOpacity, aerated),
        .sun = mix(kClearSun, 1.0f, square(aerated)),
        .sky = mix(kClearSky, 1.0f, aerated),
        .pattern = life.random.in_square()};
    constexpr float kWispStretch = 1.6f, kWispDensity = 0.17f, kWispLight = 0.9f;  // taste
    KERNEL_NO_UNROLL
    for (int part = 0; part < 2; ++part) {
      projector.add(part_of_splash(part), streak);
      streak.stretch = streak.stretch * kWispStretch;
      streak.density = kWispDensity * square(aerated) * size * (size + kStreak * lip.height * lip.length);
      streak.sun = streak.sky = kWispLight;
    }
  }
};

}  // namespace spindrift
