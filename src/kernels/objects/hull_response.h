// The linear response of a hull to the sea, summed wave by wave (St. Denis and Pierson 1953). Heave, pitch and roll are
// each a damped oscillator, driven at the frequency of encounter by what the hull's size and draft leave of a wave.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

// Its height at the hull's centre is the real part of `phasor`, which goes as e^(i (k.x - w t)).
template <class F>
struct PassingWave {
  Vec2<F> phasor;  // m
  Vec2<F> k;       // rad/m
  F frequency;     // rad/s
  F orbit_ratio;   // of its horizontal motion to its vertical
};

template <class F>
struct HullResponse {
  Vec3<F> shift;  // m
  Vec2<F> slope;  // toward the bow, and to starboard
  F entry_speed;  // m/s at which the water climbs the bow

  KERNEL_FN HullResponse operator+(const HullResponse& other) const {
    return {shift + other.shift, slope + other.slope, entry_speed + other.entry_speed};
  }
};

struct HullOscillators {
  Vec2f forward;              // unit
  Vec2f velocity;             // m/s
  Vec2f spread;               // m: the deviations of its waterplane, along and across, which is taken as a Gaussian
  float draft;                // m
  float bow;                  // m ahead of its centre
  Vec3f inverse_frequencies;  // s/rad, natural: of heave, pitch and roll
  Vec3f damping;              // shares of critical

  template <class F>
  [[nodiscard]] KERNEL_FN HullResponse<F> response_to(const PassingWave<F>& wave) const {
    constexpr float kMostExponent = 40;  // keeps the results clear of subnormal numbers
    constexpr float kMostRatio = 1e4f;   // keeps fourth powers finite
    const F along = dot(wave.k, forward);
    const F across = cross(forward, wave.k);
    const F wave_number = sqrt(dot(wave.k, wave.k)) + 1e-9f;
    const F encounter = clamp(wave.frequency - dot(wave.k, velocity), -kMostRatio, kMostRatio);
    const F over_beam = 0.5f * square(across * spread.y);
    // The pressure falls with depth (Smith 1883).
    const Vec2<F> felt =
        wave.phasor * exp(-min(0.5f * square(along * spread.x) + over_beam + wave_number * draft, kMostExponent));
    const auto oscillator = [&](float inverse_frequency, float share) {
      const F ratio = encounter * inverse_frequency;
      const Vec2<F> conjugate{1.0f - square(ratio), 2 * share * ratio};
      return product(felt, conjugate) * reciprocal(dot(conjugate, conjugate));
    };
    const Vec2<F> heave = oscillator(inverse_frequencies.x, damping.x);
    const Vec2<F> pitch = times_i(oscillator(inverse_frequencies.y, damping.y)) * along;
    const Vec2<F> roll = times_i(oscillator(inverse_frequencies.z, damping.z)) * across;
    // A free mass moves as the inverse square of the frequency of encounter. This stays bounded in a following sea.
    const F inertia = rsqrt(0.5f + 0.5f * square(square(min(abs(encounter) * reciprocal(wave.frequency), kMostRatio))));
    const Vec2<F> sway = wave.k * (times_i(felt).x * wave.orbit_ratio * inertia * reciprocal(wave_number));

    const SinCos<F> ahead = sincos_turns(along * (bow * 0.5f / kPi));
    const Vec2<F> on_bow = product(wave.phasor, Vec2<F>{ahead.cos, ahead.sin}) *
                               exp(-min(0.5f * square(wave_number * spread.y) + wave_number * draft, kMostExponent)) -
                           heave - pitch * bow;
    return {{sway.x, heave.x, sway.y}, {pitch.x, roll.x}, encounter * on_bow.y};
  }

  template <class F>
  static KERNEL_FN Vec2<F> product(const Vec2<F>& a, const Vec2<F>& b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  }

 private:
  template <class F>
  static KERNEL_FN Vec2<F> times_i(const Vec2<F>& z) {
    return {-z.y, z.x};
  }
};

// Each item sums every this many waves of a cascade.
inline constexpr int kHullSums = 32;

// One hull in one cascade, of which stochastic tiling blends two copies.
struct HullInCascade {
  HullOscillators hull;
  int first, count;                   // of its waves; both are multiples of kHullSums
  float wave_number_step;             // rad/m
  Vec2<int> main_place, other_place;  // in 2^-32 of the tile
  float main_weight, other_weight;
};

struct SumHullResponses {
  const Quad<float>* amplitudes;  // of each wave: its phasor at time 0, its orbit ratio, and its frequency
  const ModeNumbers* numbers;     // with both halves of x signed
  const HullInCascade* jobs;
  int job_count;
  CyclePosition time;
  Quad<float>* sums;  // [job][2][kHullSums]: the shift; then the slope and the entry speed

  [[nodiscard]] KERNEL_FN Extent extent() const { return {kHullSums, job_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const HullInCascade job = jobs[at.y];
    HullResponse<F> sum{};
    for (int first = job.first; first < job.first + job.count; first += kHullSums) {
      const Quad<F> amplitude = load(at, amplitudes + first);
      const Pair<I> mode = load(at, numbers + first);
      const Vec2<I> number{(mode.x << 16) >> 16, mode.x >> 16};
      const I elapsed = mode_phase<F>(mode.y, time);
      const auto copy = [&](const Vec2<int>& place, float weight) {
        const I ahead = wrapping_sum(wrapping_product(number.x, I(place.x)), wrapping_product(number.y, I(place.y)));
        const SinCos<F> phase =
            sincos_turns(to_float(wrapping_sum(ahead, wrapping_product(elapsed, I(-1)))) * 0x1p-32f);
        return Vec2<F>{phase.cos, phase.sin} * weight;
      };
      Vec2<F> phasor = copy(job.main_place, job.main_weight);
      if (job.other_weight != 0) phasor = phasor + copy(job.other_place, job.other_weight);
      sum = sum +
            job.hull.response_to(PassingWave<F>{HullOscillators::product(phasor, Vec2<F>{amplitude.x, amplitude.y}),
                                                Vec2<F>{to_float(number.x), to_float(number.y)} * job.wave_number_step,
                                                amplitude.w, amplitude.z});
    }
    store(at, row_of(sums, 2 * at.y, kHullSums), as_quad(sum.shift));
    store(at, row_of(sums, 2 * at.y + 1, kHullSums), Quad<F>{sum.slope.x, sum.slope.y, sum.entry_speed, 0.0f});
  }
};

}  // namespace spindrift
