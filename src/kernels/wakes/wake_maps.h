// The linear response of the water to a pressure along a hull's past path, or to a splash (Havelock 1908; Lamb 1932,
// section 255). Each segment of the path is integrated in closed form, so any frame costs the same.
#pragma once

#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

struct PathPoint {
  Vec2f position;    // m from the patch's centre
  float age;         // s
  float volume;      // m^3 of water that the pressure would displace at rest
  float turbulence;  // 0 to 1
};

// A Gaussian pressure patch that moved in a straight line.
struct PathSegment {
  PathPoint young, old;
  Covariance<float> spread;  // m^2
};

// A wake has `count` hull segments from `first`, then as many bow segments. A ripple has only one segment's young end.
struct WakeSource {
  int first, count;
  float beam;     // m; 0 for a ripple
  float speed;    // m/s
  float setback;  // m from the bow's pressure back to where the hull cuts the water
};

struct WakeJob {
  const WakePatch* patches;
  const WakeSource* sources;
  const PathSegment* segments;
  MapArray maps;
  Pair<float>* fields;  // [patch][mode]; heights once they are transformed
};

struct EvolveWakes {
  WakeJob job;
  float gravity;
  float depth;  // m; 0 for deep water
  bool is_rate;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {modes_per_field(job.maps.size), job.maps.layer_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    // Taste: a segment's Gaussian is cut off past this exponent, and lowered so that it reaches zero just before.
    constexpr float kMaxExponent = 7.0f, kGaussianFloor = 0.001f;
    constexpr float kLowPassStart = 0.7f;  // of the Nyquist frequency; taste
    const WakePatch patch = job.patches[at.y];
    const WakeSource source = job.sources[at.y];
    const float half = to_float(job.maps.size / 2);
    const F row = floor((to_float(columns(at)) + 0.5f) * (1 / (half + 1)));
    const Vec2<F> waves{to_float(columns(at)) - row * (half + 1), select(row < half, row, row - 2 * half)};
    const Mode<F> mode = mode_of(waves * (2 * kPi / patch.tile), patch);

    // The waves that run along k, and against it.
    Vec2<F> along{};
    Vec2<F> against{};
    const PathSegment* segments = job.segments + source.first;
    if (source.beam == 0) {
      const F exponent = segments->spread.xx * dot(mode.k, mode.k) * 0.5f;
      const F amplitude = 0.5f * exponent * exp(-exponent) * weight(mode, segments->young, 1.0f);
      along = rotated(Vec2<F>{amplitude, 0.0f}, phase(mode, segments->young, 1.0f));
      against = rotated(Vec2<F>{amplitude, 0.0f}, phase(mode, segments->young, -1.0f));
    } else {
      for (int s = 0; s < 2 * source.count; ++s) {
        const Covariance<float>& c = segments[s].spread;
        const F exponent = 0.5f * (c.xx * square(mode.k.x) + c.zz * square(mode.k.y)) + c.xz * mode.k.x * mode.k.y;
        if (!any(exponent < kMaxExponent)) continue;
        const F gain = 0.5f * mode.frequency * max(exp(-exponent) - kGaussianFloor, 0.0f);
        along = along + integral(mode, segments[s], 1.0f) * gain;
        against = against + integral(mode, segments[s], -1.0f) * gain;
      }
      along = {along.y, -along.x};
      against = {-against.y, against.x};
    }
    Vec2<F> height = along + against;
    if (is_rate) height = Vec2<F>{along.y - against.y, against.x - along.x} * mode.frequency;
    const F low_pass =
        smoothstep(square(half), square(kLowPassStart * half), dot(waves, waves)) * min(dot(waves, waves), 1.0f);
    height = rotated(height * (low_pass * (1 / square(patch.tile))), -dot(waves, patch.centre_in_tile));
    store(at, row_of(job.fields, at.y, extent().width), Pair<F>{height.x, height.y});
  }

 private:
  template <class F>
  struct Mode {
    Vec2<F> k;               // rad/m
    F frequency;             // rad/s
    Vec2<F> group_velocity;  // m/s
    float per_tile;
  };

  template <class F>
  [[nodiscard]] KERNEL_FN Mode<F> mode_of(const Vec2<F>& k, const WakePatch& patch) const {
    const F wave_number = sqrt(dot(k, k)) + 1e-9f;  // the mean has k = 0
    const F tanh = depth > 0 ? reciprocal(coth(wave_number * depth)) : F(1.0f);
    const F frequency = sqrt(gravity * wave_number * tanh);
    const F group_ratio = 0.5f + 0.5f * wave_number * depth * (1.0f - square(tanh)) * reciprocal(tanh);
    return {k, frequency, k * (group_ratio * frequency * reciprocal(square(wave_number))), 1 / patch.tile};
  }

  template <class F>
  static KERNEL_FN Vec2<F> rotated(const Vec2<F>& z, F turns) {
    const SinCos<F> by = sincos_turns(turns);
    return {z.x * by.cos - z.y * by.sin, z.x * by.sin + z.y * by.cos};
  }

  // In turns.
  template <class F>
  static KERNEL_FN F phase(const Mode<F>& mode, const PathPoint& end, float sign) {
    return (dot(mode.k, end.position) + mode.frequency * (sign * end.age)) * (-0.5f / kPi);
  }

  // Waves are damped, and die out before they can wrap around the tile.
  template <class F>
  static KERNEL_FN F weight(const Mode<F>& mode, const PathPoint& end, float sign) {
    constexpr float kLossPerRadian = 0.004f;               // taste
    constexpr float kFadeStart = 0.12f, kFadeEnd = 0.32f;  // tiles^2 from the patch's centre; taste
    const Vec2<F> now = (mode.group_velocity * (sign * end.age) + end.position) * mode.per_tile;
    return end.volume * smoothstep(kFadeEnd, kFadeStart, dot(now, now)) *
           exp(mode.frequency * (-kLossPerRadian * end.age));
  }

  // The integral of weight e^(i phase) over the segment's time, with both linear along it (Filon 1928).
  template <class F>
  static KERNEL_FN Vec2<F> integral(const Mode<F>& mode, const PathSegment& segment, float sign) {
    const F young = weight(mode, segment.young, sign);
    const F old = weight(mode, segment.old, sign);
    if (!any(abs(young) + abs(old) > 0.0f)) return {};
    const F start = phase(mode, segment.young, sign);
    const F half_turns = 0.5f * (phase(mode, segment.old, sign) - start);
    const F h = half_turns * (2 * kPi);
    const SinCos<F> half = sincos_turns(half_turns);
    const F per_h = h * reciprocal(max(square(h), 0.01f));
    const MaskOf<F> is_short = abs(h) < 0.1f;  // the series avoids cancellation, and division by zero
    const F even = select(is_short, 1.0f - square(h) * (1.0f / 6), half.sin * per_h);
    const F odd = select(is_short, h * (1.0f / 3), (even - half.cos) * per_h);
    return rotated(Vec2<F>{(young + old) * even, (old - young) * odd} * (0.5f * (segment.old.age - segment.young.age)),
                   start + half_turns);
  }
};

struct PackWakes {
  WakeJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.maps.size, job.maps.size * job.maps.layer_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int size = job.maps.size;
    const int layer = stacked.y / size;
    const Items<F> at{stacked.x, stacked.y % size, stacked.count};
    const WakePatch patch = job.patches[layer];
    const auto row = [&](int down) {
      return row_of(reinterpret_cast<const float*>(job.fields), layer * size + ((at.y + down) & (size - 1)),
                    field_row_pitch(size));
    };
    const auto height_beside = [&](int right) { return gather(row(0), (columns(at) + right) & (size - 1)); };
    const F height = load(at, row(0));
    const Vec2<F> slope = Vec2<F>{height_beside(1) - height_beside(-1), load(at, row(1)) - load(at, row(-1))} *
                          (0.5f * to_float(size) / patch.tile);
    const Vec2<F> in_tile = Vec2<F>{to_float(columns(at)), to_float(at.y)} * (1 / to_float(size));
    const Vec2<F> position =
        (wrapped(in_tile - patch.centre_in_tile + Vec2f{0.5f, 0.5f}) - Vec2f{0.5f, 0.5f}) * patch.tile;
    const Vec2<F> whitewater = foam_and_bubbles(job.sources[layer], position, patch.tile / to_float(size));
    const float per_slope = 1 / patch.slope_range;
    store_texels(at, job.maps.layer(layer), size,
                 MapFormat::pack(Channels<F>{slope.x * per_slope, slope.y * per_slope,
                                             height * (1 / patch.height_range), whitewater.x, whitewater.y} *
                                 kChannelRange));
  }

 private:
  // The distance to a segment, and the age and turbulence of its closest point.
  template <class F>
  static KERNEL_FN Vec3<F> closest_point(const PathSegment& segment, const Vec2<F>& position) {
    const Vec2f edge = segment.old.position - segment.young.position;
    // The epsilon is for a hull at rest.
    const F t = saturate(dot(position - segment.young.position, edge) * (1 / (dot(edge, edge) + 1e-12f)));
    const Vec2<F> gap = position - segment.young.position - edge * t;
    return {sqrt(dot(gap, gap)), mix(segment.young.age, segment.old.age, t),
            mix(segment.young.turbulence, segment.old.turbulence, t)};
  }

  // The turbulent trail widens and fades astern, and the bow wave breaks outward on each side.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> foam_and_bubbles(const WakeSource& wake, const Vec2<F>& position, float texel) const {
    // Taste: the trail. Lengths are in beams, and decays per beam astern.
    constexpr int kMaxDistance = 6;
    constexpr float kTrailWidth = 0.3f, kTrailSpread = 0.085f;
    constexpr float kCoreFoam = 1.5f, kCoreDecay = 0.17f;
    constexpr float kEdgeFoam = 0.3f, kEdgeDecay = 0.03f;
    constexpr float kBubbleDecay = 0.045f;
    // Taste: the bow wave, in the same units. Its crest moves out by kCrestTravel, half of that at kCrestHalfway.
    constexpr float kCrestStart = 0.1f, kCrestTravel = 1.5f, kCrestHalfway = 3.0f;
    constexpr float kCrestWidth = 0.1f, kCrestSpread = 0.035f, kCrestTexels = 0.4f;
    constexpr float kInnerFalloff = 0.6f;  // per crest width
    constexpr float kBowOnset = 0.15f, kBowDecay = 0.33f, kBowFoam = 1.3f;
    constexpr float kMaxExponent = 30.0f;  // keeps the exponential's argument in range
    if (wake.beam == 0) return {};
    const float beams_per_second = wake.speed / wake.beam;
    Vec2<F> whitewater{};
    Vec3<F> bow{1e9f, 0.0f, 0.0f};
    for (int s = wake.first; s < wake.first + wake.count; ++s) {
      const Vec3<F> hull = closest_point(job.segments[s], position);
      if (!any(hull.x < kMaxDistance * wake.beam)) continue;
      const F astern = hull.y * beams_per_second;
      const F across =
          square(hull.x * reciprocal(wake.beam * (kTrailWidth + kTrailSpread * sqrt(astern)) + 0.5f * texel));
      const F trail = hull.z * exp(-square(across));
      whitewater = {max(whitewater.x, trail * (min(kCoreFoam * exp(-kCoreDecay * astern), 1.0f) +
                                               kEdgeFoam * across * exp(-kEdgeDecay * astern))),
                    max(whitewater.y, trail * exp(-kBubbleDecay * astern))};
      const Vec3<F> side = closest_point(job.segments[s + wake.count], position);
      bow = select(side.x < bow.x && hull.x < kMaxDistance * wake.beam, side, bow);
    }
    const F astern = max(bow.y * beams_per_second - wake.setback / wake.beam, 0.0f);
    const F past_crest =
        (bow.x * (1 / wake.beam) - kCrestStart - kCrestTravel * astern * reciprocal(astern + kCrestHalfway)) *
        reciprocal(kCrestWidth + kCrestSpread * astern + kCrestTexels * texel / wake.beam);
    const F breaker =
        bow.z *
        exp(-min(select(past_crest > 0.0f, square(past_crest), -kInnerFalloff * past_crest), kMaxExponent) -
            kBowDecay * astern) *
        smoothstep(0.0f, kBowOnset, astern);
    return {max(whitewater.x, kBowFoam * breaker), max(whitewater.y, breaker)};
  }
};

}  // namespace spindrift
