// Shafts of light under water: the caustics, integrated along a view ray. Samples lie on cylinders about the sunbeam
// through the eye, so all rays in an epipolar plane sample the same beams (after Engelhardt and Dachsbacher 2010).
// Shafts are then straight, and each frame looks the beams up once, into a table.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/caustics.h"
#include "kernels/shading/water_optics.h"
#include "kernels/texture/noise.h"

namespace spindrift {

inline constexpr int kShaftLayer = 2;  // the caustic layer that makes light shafts; taste
// Taste: the cylinders' radii grow geometrically, so a sample stands for a fixed fraction of its distance.
inline constexpr int kShaftCylinders = 10;
inline constexpr float kFirstShaftRadius = 1.3f;  // m
inline constexpr float kShaftGrowth = 1.25f;
// A beam's filter spans at least eighteen of these, so the nearest will do.
inline constexpr int kShaftPlanes = 8192;
inline constexpr int kShaftRows = (kShaftCylinders + 3) / 4;

struct TabulateShafts {
  Caustics caustics;
  WaveField waves;
  Vec2f axis;                   // where the sunbeam through the eye entered the water
  Quad<float>* excess;          // [kShaftRows][kShaftPlanes]: relative irradiance minus 1, on four cylinders each
  float sheaf_contrast = 1.6f;  // taste

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kShaftPlanes, kShaftRows}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kMinFilter = 0.02f, kFilterPerRadius = 0.014f;  // m, and m per metre; taste
    constexpr float kSheafScale = 0.15f, kSheafTexelsLog2 = 6, kMaxSheaf = 2.5f,
                    kSheafGlow = 0.25f;  // taste
    const CausticLayer& layer = caustics.layers[kShaftLayer];
    const SinCos<F> bearing = sincos_turns(to_float(columns(at)) * (1.0f / kShaftPlanes));
    Quad<F> values{};
    KERNEL_NO_UNROLL
    for (int cylinder = 4 * at.y; cylinder < 4 * at.y + 4; ++cylinder) {
      const float radius = kFirstShaftRadius * power(kShaftGrowth, to_float(cylinder));
      const float texels_log2 =
          waves.placements[layer.cascade].tile_size_log2 - log2(kMinFilter + kFilterPerRadius * radius);
      const auto beams = [&](float scale, float level) KERNEL_INLINE {
        return caustics.excess(layer, waves, (Vec2<F>{bearing.cos, bearing.sin} * radius + axis) * scale,
                               noise_map(layer.map).even_blend(level));
      };
      // Longer waves gather the beams into sheaves. A blurred, enlarged copy of the same pattern stands for those.
      const F sheaf = max(1.0f + sheaf_contrast * beams(kSheafScale, kSheafTexelsLog2), 0.0f);
      values = {values.y, values.z, values.w,
                beams(1, texels_log2) * min(square(sheaf), kMaxSheaf) + kSheafGlow * (sheaf - 1.0f)};
    }
    store(at, row_of(excess, at.y, kShaftPlanes), values);
  }
};

// The sunlight along a ray from the eye, with a mean of 1. `excess` is that table, or null for no shafts.
template <class F>
KERNEL_FN F light_shafts(const Quad<float>* excess, const WaterOptics& optics, float eye_height,
                         const Vec3<F>& direction, F length) {
  constexpr float kStepLength = 0.22f;  // of a sample's distance, to go with kShaftGrowth
  // Taste: beams form just under the surface, and fade with depth.
  constexpr float kFormedDepth = 0.5f, kFadePerMetre = 0.17f;
  if (excess == nullptr) return 1.0f;
  const float attenuation = max(luminance(optics.extinction), 1e-3f);
  const Vec2<F> across = optics.sun_entry_point(horizontal(direction), -direction.y);
  const IntOf<F> plane = nearest_int(atan2_turns(across.y, across.x) * to_float(kShaftPlanes)) & (kShaftPlanes - 1);
  F distance = kFirstShaftRadius * rsqrt(dot(across, across) + 1e-4f);  // finite when looking along the beam
  F sum = 0.0f;
  Quad<F> beams{};
  for (int cylinder = 0; cylinder < kShaftCylinders && any(length > distance); ++cylinder) {
    beams = cylinder % 4 == 0 ? gather(row_of(excess, cylinder / 4, kShaftPlanes), plane)
                              : Quad<F>{beams.y, beams.z, beams.w, beams.w};
    const F depth = max(-(direction.y * distance + eye_height), 0.0f);
    const F step = clamp(2.0f * (length - distance), 0.0f, distance) * kStepLength;
    sum = sum +
          beams.x * step * smoothstep(0.0f, kFormedDepth, depth) * exp(distance * -attenuation - kFadePerMetre * depth);
    distance = distance * kShaftGrowth;
  }
  // One layer lacks the longer waves, whose beams are the ones that last over a long path.
  constexpr float kContrast = 1.8f;  // taste
  return max(1.0f + kContrast * sum * attenuation * reciprocal(1.001f - exp(-attenuation * length)), 0.0f);
}

}  // namespace spindrift
