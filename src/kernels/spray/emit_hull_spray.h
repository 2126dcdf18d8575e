// Spray that hulls throw: a sheet from each side of the bow, more where it meets a wave, and a plume astern.
#pragma once

#include <array>

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/spray/births.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/sprite.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

inline constexpr float kHullSprayLife = 1.9f;    // s; taste
inline constexpr float kLeastSpraySpeed = 1.5f;  // m/s; taste
inline constexpr int kHullStations = 9;

// A hull over one step of the lattice. Positions are in metres from the anchor.
struct HullStep {
  Vec2f stem, velocity;                         // at the waterline and the lattice time
  Vec2f forward;                                // unit
  float length, beam;                           // m, at the waterline
  std::array<float, kHullStations> half_beams;  // at even steps from the stem to the stern
  float count;                                  // of particles; the last of them fade out
  int seed;
  float slam = 0;  // m/s: see DynamicHull::slam
};

struct EmitHullSpray {
  const HullStep* hulls;
  int hull_count;
  int most_particles;  // a multiple of 64
  Births births;
  float gravity;
  SpriteProjector projector;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {most_particles, hull_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const HullStep& hull = hulls[at.y];
    const F shown = smoothstep(hull.count, 0.7f * hull.count, to_float(columns(at)));
    if (!any(shown > 0.0f)) return;
    RandomStream<F> random(wrapping_sum(columns(at), IntOf<F>(hull.seed)), births.seed);
    const F lag = births.lag(random);
    const F age = births.age - lag;
    const F presence = shown * Births::envelope(age, kHullSprayLife);
    if (!any(presence > kLeastPresence)) return;
    add_parts(hull, launch(hull, lag, random), max(age, 0.0f), presence, random);
  }

 private:
  template <class F>
  struct Launch {
    Motion<F> motion;
    F slam;      // about 1, and more where the bow meets a wave
    F finger;    // 0 to 1: the strength of the jet that it is in
    F presence;  // 0 to 1
  };

  template <class F>
  [[nodiscard]] KERNEL_FN Launch<F> launch(const HullStep& hull, F lag, RandomStream<F>& random) const {
    // Taste: as the Froude number on the beam rises, the sheet moves aft, and more is thrown astern.
    constexpr float kDisplacing = 0.9f, kPlaning = 2.4f, kAstern = 0.15f, kMoreAstern = 0.3f, kSheet = 0.3f,
                    kLongerSheet = 0.45f;
    const float speed = sqrt(dot(hull.velocity, hull.velocity));
    const float beam_speed = sqrt(gravity * hull.beam);
    const float planing = smoothstep(kDisplacing, kPlaning, speed / beam_speed);
    const MaskOf<F> is_astern = random.uniform() < kAstern + kMoreAstern * planing;
    const F side = select(random.uniform() < 0.5f, F(-1.0f), F(1.0f));
    const F along = random.uniform();  // the side, or across the stern
    const F station = select(is_astern, F(1.0f), square(along) * (kSheet + kLongerSheet * planing));
    const F place = station * (kHullStations - 1.001f);
    const F half_beam = mix(gather(hull.half_beams.data(), to_int(place)),
                            gather(hull.half_beams.data() + 1, to_int(place)), fraction(place));
    const Vec2f starboard{-hull.forward.y, hull.forward.x};
    const Vec2<F> rest = hull.velocity * lag + hull.stem - hull.forward * (station * hull.length) +
                         starboard * (side * half_beam * select(is_astern, along, F(1.0f)));
    // Taste: the bow drives into water that rises ahead of it.
    constexpr float kFilter = 0.15f, kSlamPerSlope = 5, kLeastSlam = 0.6f, kMostSlam = 1.8f;  // the filter is in beams
    const F width = kFilter * hull.beam;
    const Displacement<F> water =
        sample_displacement(births.waves, rest, width, births.waves.coast.sample(rest, width, -births.age), Gust<F>{});
    const F slam =
        select(is_astern, F(1.0f), clamp(1.0f + kSlamPerSlope * dot(water.slope, hull.forward), kLeastSlam, kMostSlam));

    // Taste: water leaves in fingers, which come and go. Astern, only a planing hull has strong ones.
    constexpr float kBeatsPerStep = 3, kFingersAlong = 6, kWeakFinger = 0.15f, kStrongFinger = 0.6f;
    constexpr float kSideBias = 0.2f, kSternBias = -0.55f, kPlaningBias = 0.45f;
    const IntOf<F> which = to_int((lag * (1 / births.step) + 0.5f) * kBeatsPerStep) +
                           to_int(along * kFingersAlong) * 4 + to_int(side) * 64;
    const F finger = RandomStream<F>(which, births.seed ^ hull.seed).uniform();
    const F presence = smoothstep(kWeakFinger, kStrongFinger,
                                  finger + select(is_astern, F(kSternBias + kPlaningBias * planing), F(kSideBias)));

    // Taste: forward, it leaves at a share of the hull's speed. Outward and up, that speed is bounded by the hull's
    // size.
    constexpr float kMostFroude = 3.2f, kWeakest = 0.6f, kPerFinger = 0.55f, kScatter = 0.025f;
    constexpr float kSideForward = 0.3f, kSideOut = 0.34f, kSideUp = 0.4f, kFlattening = 0.1f;
    constexpr float kSternOut = 0.14f, kSternUp = 0.42f, kSternEdgeUp = 0.2f, kUpWhenDisplacing = 0.4f;
    constexpr float kRandomForward = 0.15f, kForwardPerFinger = 0.3f;
    const float thrown = min(speed, kMostFroude * beam_speed);
    const F vigour = thrown * slam * (kWeakest + kPerFinger * finger) * random.between(kWeakest, 1.0f);
    const F forward =
        select(is_astern, F(0.0f), F(kSideForward)) + kForwardPerFinger * finger + kRandomForward * random.uniform();
    const F out = select(is_astern, kSternOut * along, F(kSideOut));
    const F up =
        select(is_astern, mix(kSternUp, kSternEdgeUp, along) * (kUpWhenDisplacing + (1 - kUpWhenDisplacing) * planing),
               F(kSideUp - kFlattening * planing));
    const Vec3<F> scatter = random.scatter();
    // A wedge that enters water throws a jet several times as fast (Wagner 1932). Taste: its gain, bound and shape.
    constexpr float kJetGain = 4.5f, kMostJet = 2.2f, kJetOut = 0.7f, kJetForward = 1.3f, kJetScatter = 0.06f,
                    kWeakestJet = 0.45f;
    const F jet = select(is_astern, F(0.0f), min(kJetGain * hull.slam, kMostJet * beam_speed) * (1.0f - 0.5f * along)) *
                  mix(kWeakestJet, 1.2f, square(finger)) * (hull.slam > 0 ? random.between(0.4f, 1.0f) : F(0.0f));
    const F carried = forward + kJetForward * jet * reciprocal(jet + thrown) * (1.0f - forward);
    const Vec3<F> velocity =
        level_vector(hull.velocity * carried + starboard * (side * (vigour * out + kJetOut * jet)), vigour * up + jet) +
        scatter * (kScatter * thrown + kJetScatter * jet);
    return {{level_vector(rest) + water.offset, velocity}, slam, finger, presence};
  }

  template <class F>
  KERNEL_FN void add_parts(const HullStep& hull, const Launch<F>& start, F age, F presence,
                           RandomStream<F>& random) const {
    // Taste: speeds in m/s, at which the sheet is whole, and over which it turns to mist.
    constexpr float kWetSpeed = 5, kMistStart = 6, kMistFull = 17, kLeastMist = 0.06f, kMistFallOut = 1.3f;
    constexpr float kTearing = 0.4f, kTearingAloft = 0.2f, kAloft = 0.25f, kLargestDrop = 0.02f;  // aloft is in beams
    // Taste: a slam throws solid water, which falls faster and stands taller. Both are per m/s.
    constexpr float kHeavier = 2, kTaller = 0.4f;
    constexpr float kPerSlam = 5;  // the speed ahead that throws as much water; taste
    const float speed = sqrt(dot(hull.velocity, hull.velocity));
    const float wetness = smoothstep(kLeastSpraySpeed, kWetSpeed, speed + hull.slam);
    const float mistiness = smoothstep(kMistStart, kMistFull, speed + kPerSlam * hull.slam);
    const float area = (speed + kPerSlam * hull.slam) * births.step * hull.beam /
                       hull.count;  // of the water that each parcel stands for
    // Taste. Radii are in the root of that area, and the stretch is in radii at the hull's speed.
    constexpr ByPart kMostSpeed{1.0f, 1.2f, 1.45f}, kTerminalSpeed{12, 4.2f, 8}, kRadius{1.9f, 1.9f, 0.08f};
    constexpr ByPart kGrowth{2.7f, 4.0f, 0}, kStretch{4, 4, 0}, kDensity{0.85f, 2.5f, 0.07f};
    constexpr float kTornOpacity = 0.35f, kSunBelow = 0.35f, kSunInWeakFinger = 0.6f, kSkyBelow = 0.65f;
    KERNEL_NO_UNROLL
    for (int part = 0; part < 3; ++part) {
      const ParticleKind kind = part_of_splash(part);
      const bool is_sheet = kind == ParticleKind::kSheet;
      const Vec3<F> velocity = start.motion.velocity * random.between(0.9f, kMostSpeed[part]);
      const F terminal_speed = (kTerminalSpeed[part] + kHeavier * hull.slam) * random.between(0.7f, 1.3f);
      const Motion<F> now =
          after_flight<F>({start.motion.position, velocity}, convert<F>(births.wind), terminal_speed, gravity, age);
      F radius = sqrt(area) * kRadius[part] * random.between(0.65f, 1.35f) * (1.0f + kGrowth[part] * age);
      if (kind == ParticleKind::kDrop) radius = min(radius, kLargestDrop);
      const F aloft =
          saturate((now.position.y - start.motion.position.y) * (1 / (kAloft * hull.beam * (1 + kTaller * hull.slam))));
      const F whole = saturate(1.0f - (kTearing * age + kTearingAloft * aloft) * (1 + mistiness));
      const F shown = is_sheet                      ? whole * min(births.amount, 1.0f)
                      : kind == ParticleKind::kMist ? max(mistiness, kLeastMist) * exp(-kMistFallOut * age)
                                                    : F(1.0f);
      projector.add(
          kind, Particle<F>{.position = now.position,
                            .velocity = now.velocity,
                            .radius = radius,
                            .half_height = radius,
                            .stretch = (now.velocity - level_vector(hull.velocity)) *
                                       (radius * (kStretch[part] / max(speed + kPerSlam * hull.slam, kWetSpeed))),
                            .presence = presence * start.presence * wetness * shown,
                            .density = kDensity[part] *
                                       (is_sheet ? mix(kTornOpacity, 1.0f, whole) : births.amount * area * start.slam),
                            .sun = mix(kSunBelow, 1.0f, aloft) * mix(kSunInWeakFinger, 1.0f, start.finger),
                            .sky = mix(kSkyBelow, 1.0f, aloft),
                            .pattern = random.in_square()});
    }
  }
};

}  // namespace spindrift
