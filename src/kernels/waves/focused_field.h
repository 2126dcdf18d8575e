// Hero waves. Each is a group of the sea's own waves that come into phase at one place and time (NewWave: Tromans,
// Anaturk and Hagemeijer 1991), under a window that travels with it. They are long, so pixels take their slopes from
// the vertices.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/height_mask.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

template <class F>
struct WhiteWater {
  F foam, bubbles;  // as in a wake
  F roller;         // 0 to 1, where it is still being made
  F front;          // 1 at the roller's toe
  F heap;           // m, the roller's height
};

// In periods from the peak: when the middle of a crest gives way, and when the last of it stops breaking; taste.
inline constexpr float kBreakStart = -0.14f, kBreakEnd = 0.55f;

struct FocusedGroup {
  Vec2f centre;      // m from the anchor, of the window
  float per_radius;  // 1/m
  float gain;
  float per_depth;   // 1/m: it dies away in shallower water than the inverse of this
  int first, count;  // of its waves
  Vec2f lean;        // 1/m: the water's shift, over the square of its height

  Vec2f focus;        // m from the anchor, at rest
  Vec2f velocity;     // m/s, of its crest
  float per_length;   // 1/m: the inverse of the crest's travel in a period
  float age;          // periods since the peak
  float heap_height;  // m, of its roller; 0 if it has no white water

  template <class F>
  [[nodiscard]] KERNEL_FN Weight<F> window(const Vec2<F>& rest, F depth) const {
    const Vec2<F> offset = (rest - centre) * per_radius;
    const F inside = max(1.0f - dot(offset, offset), 0.0f);
    const F scale = gain * saturate(depth * per_depth) * square(inside);
    return {scale * inside, offset * (scale * (-6 * per_radius))};
  }

  // 1 all round the break while it lasts, and 0 some way off.
  template <class F>
  [[nodiscard]] KERNEL_FN F nearness_to_break(const Vec2<F>& rest) const {
    const Vec2<F> offset = (rest - focus) * per_length - velocity * (0.25f * rsqrt(dot(velocity, velocity)));
    return smoothstep(0.7f, 0.4f, dot(offset, offset)) * smoothstep(kBreakStart - 0.14f, kBreakStart - 0.06f, age) *
           smoothstep(kBreakEnd + 0.8f, kBreakEnd + 0.3f, age);
  }

  // The break starts in the middle and peels outward. Its edge runs ahead of the crest, as it spills down the face.
  // Lengths are in the crest's travel in a period, times in periods, and all are taste.
  template <class F>
  [[nodiscard]] KERNEL_FN WhiteWater<F> white_water(const Vec2<F>& rest) const {
    constexpr float kHalfWidth = 0.42f, kPeel = 0.4f, kSpill = 0.5f, kBow = 0.05f, kLead = 0.05f;
    constexpr float kRollerLife = 0.14f, kFoamLife = 1.1f, kLastFoam = 4;
    const Vec2f ahead = velocity * (per_length * rsqrt(dot(velocity, velocity)));
    const F across = cross(ahead, rest - focus) * (1 / kHalfWidth);
    if (!any(abs(across) < 1.0f)) return {};
    const F along = dot(rest - focus, ahead);
    // No crest breaks evenly.
    const F uneven = sincos_turns(2.3f * across + 0.9f * along).sin +
                     0.6f * sincos_turns(6.1f * across - 2.1f * along).cos +
                     0.4f * sincos_turns(15.7f * across + 3.3f * along).sin;
    const F onset = kBreakStart + kPeel * square(across);
    const F reached = (along - kLead + kSpill * onset + kBow * square(across)) * (1 / (1 + kSpill)) + 0.006f * uneven;
    const F since = age - reached;
    const F strength = smoothstep(-0.04f, 0.05f, reached - onset + 0.012f * uneven) *
                       smoothstep(kBreakEnd, 0.1f, reached + 0.05f * uneven) * smoothstep(1.0f, 0.6f, abs(across)) *
                       smoothstep(0.0f, 0.015f, since) * smoothstep(kLastFoam, 0.5f * kLastFoam, age);
    const F roller = strength * smoothstep(kRollerLife, 0.2f * kRollerLife, since - 0.018f * uneven);
    const F lingering = strength * exp(max(since, 0.0f) * (-1 / kFoamLife));
    return {roller + lingering * (0.42f + 0.1f * uneven), lingering, roller, smoothstep(0.06f, 0.01f, since),
            heap_height * (1.0f + 0.25f * uneven) * mix(0.4f, 1.0f, strength)};
  }
};

struct FocusedField {
  const FocusedGroup* groups;
  int group_count;
  const GerstnerWave* waves;
  bool has_white_water;

  // `spacing` is the mesh's, and `depth` the still water's.
  template <class F>
  KERNEL_FN void add_to(Displacement<F>& sum, const Vec2<F>& rest, F spacing, F depth) const {
    KERNEL_NO_UNROLL
    for (int g = 0; g < group_count; ++g) {
      const FocusedGroup& group = groups[g];
      const Weight<F> window = group.window(rest, depth);
      if (!any(abs(window.value) > 0.0f)) continue;
      Displacement<F> own = sum_of(group, rest, spacing);
      const F raised = max(own.offset.y, 0.0f);
      const Vec2<F> rise = own.slope * (2.0f * raised);
      own.offset = own.offset + Vec3f{group.lean.x, 0, group.lean.y} * square(raised);
      const Vec2<F> slope = own.slope * window.value;
      const GradientCorrection<F>& before = sum.correction;
      sum = {sum.offset + own.offset * window.value, sum.slope + slope,
             add_correction(GradientCorrection<F>{before.x + slope.x, before.y + slope.y,
                                                  before.z + (own.correction.z + group.lean.x * rise.x) * window.value,
                                                  before.w + (own.correction.w + group.lean.y * rise.y) * window.value},
                            own.offset, window.gradient),
             sum.shear + (own.shear + 0.5f * (group.lean.x * rise.y + group.lean.y * rise.x)) * window.value};
    }
  }

  // Calls `visit` with each group that has white water.
  template <class Visit>
  KERNEL_FN void for_each_breaker(const Visit& visit) const {
    if (!has_white_water) return;
    KERNEL_NO_UNROLL
    for (int g = 0; g < group_count; ++g) {
      if (groups[g].heap_height > 0) visit(groups[g]);
    }
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN Displacement<F> sum_of(const FocusedGroup& group, const Vec2<F>& rest, F spacing) const {
    constexpr float kFadeStart = 0.25f, kFadeEnd = 0.5f;  // wavelengths of mesh spacing; taste
    Displacement<F> sum{};
    Covariance<F> strain{};
    KERNEL_NO_UNROLL
    for (int w = group.first; w < group.first + group.count; ++w) {
      const GerstnerWave& wave = waves[w];
      const F gain = smoothstep(kFadeEnd, kFadeStart, spacing * wave.waves_per_metre);
      const SinCos<F> phase = wave.at(rest);
      const float wave_number = 2 * kPi * wave.waves_per_metre;
      const Vec2<F> forward = wave.direction * (gain * phase.cos);
      sum.offset = sum.offset + Vec3<F>{forward.x * wave.horizontal_amplitude, gain * phase.sin * wave.amplitude,
                                        forward.y * wave.horizontal_amplitude};
      sum.slope = sum.slope + forward * (wave_number * wave.amplitude);
      strain = strain +
               outer_product(convert<F>(wave.direction), gain * phase.sin * (-wave_number * wave.horizontal_amplitude));
    }
    return {sum.offset, sum.slope, {0.0f, 0.0f, strain.xx, strain.zz}, strain.xz};
  }
};

}  // namespace spindrift
