// What the ground is made of: sand that waves have rippled, rock where it is steep, and coral or scrub.
#pragma once

#include "kernels/coast/ground.h"
#include "kernels/math/noise.h"

namespace spindrift {

inline constexpr int kDrapeSize = 1024;
inline constexpr int kDrapeLevels = 9;

template <class F>
struct Soil {
  Vec3<F> albedo;
  Vec2<F> slope;
  F unevenness;  // unit normal, over metres
};

struct GroundCover {
  enum Pattern { kBroad, kPatches, kLumps, kGrain, kRipples, kDrape, kPatternCount };

  const Texel* weather;  // see host/noise/noise_tables.h
  const Texel* lace;
  const Texel* drape;  // the user's picture, as linear RGB; null for none
  std::array<PatternFrame, kPatternCount> frames;
  std::array<float, kPatternCount> period_octaves;
  Vec3f color;
  float growth_threshold;  // that a unit normal pattern passes where things grow
  float bare_height;       // m: waves keep the land bare up to here

  // `width` is the filter's, in metres.
  template <class F>
  [[nodiscard]] KERNEL_FN Soil<F> at(const Ground& ground, const Vec2<F>& place, F height, F width) const {
    const F octave = log2(width);
    const auto noise = [&](const Texel* map, Pattern pattern) {
      return sample_noise(map, frames[pattern].at(place), octave - period_octaves[pattern]) * F(kNoiseStep);
    };
    const Vec2<F> slope = ground.slope(place, width);
    const Channels<F> broad = noise(weather, kBroad);
    const Channels<F> patches = noise(weather, kPatches);
    if (drape != nullptr) {
      const Channels<F> texel = sample_trilinear<NoiseFormat>(
          drape, mip_blend(kDrapeSize, kDrapeLevels, octave - period_octaves[kDrape] + 10.0f),
          wrapped(frames[kDrape].at(place)));
      return {Vec3<F>{texel.a, texel.b, texel.c} * (1 / kChannelRange), slope, patches.b};
    }
    Soil<F> soil{color * (1.0f + 0.025f * (broad.b + patches.b + patches.a)), slope,
                 0.15f * patches.b + 0.7f * broad.a + 0.7f * broad.b};
    // Litter and grass stain the sand that waves never reach.
    soil.albedo =
        mix(soil.albedo, Vec3f{0.15f, 0.14f, 0.08f},
            0.7f * smoothstep(-1.2f, 0.6f,
                              height - bare_height + 0.25f * (patches.b + broad.a) - max(growth_threshold, 0.0f)));
    F fronds = 0.0f;
    if (any(width < 0.2f)) {
      const Channels<F> grain = noise(lace, kGrain);
      add_ripples(soil, place, height, width, patches, grain);
      fronds = (grain.a + 0.5f * grain.e) * smoothstep(0.2f, 0.05f, width);
    }

    const F steepness = sqrt(dot(slope, slope));
    // Coral likes knolls, and the shallow flat of a reef. Scrub keeps clear of the waves.
    const F reef_flat = smoothstep(-1.7f, -1.1f, height) * smoothstep(-0.45f, -0.7f, height);
    const F coral = 0.45f * broad.b + min(8.0f * steepness, 2.8f) + 1.7f * reef_flat -
                    4.0f * smoothstep(-0.6f, -0.3f, height) - 1.5f;
    const F scrub = 0.3f * broad.b + min(2.6f * (height - bare_height) - 2.5f, 3.0f);
    const F vigour = select(height < 0.0f, coral, scrub) + 0.5f * broad.a + 0.3f * patches.b +
                     0.3f * (patches.a + fronds) - growth_threshold;
    const F growth = smoothstep(-0.5f, 0.6f, vigour);
    const F rock = smoothstep(0.55f, 0.85f, steepness + 0.06f * (broad.a + patches.b)) * (1.0f - growth);
    if (!any(growth + rock > 0.0f)) return soil;
    const Channels<F> lumps = noise(lace, kLumps);
    const F shade = exp(select(height < 0.0f, F(-0.42f), F(-0.6f)) * lumps.a + 0.16f * patches.a -
                        0.5f * fronds);  // the walls of the lace are the gaps between crowns
    const F variety = smoothstep(-1.5f, 1.5f, patches.b + 0.7f * broad.a);
    const Vec3<F> living = select(height < 0.0f, mix(Vec3f{0.07f, 0.065f, 0.045f}, Vec3f{0.2f, 0.135f, 0.08f}, variety),
                                  mix(Vec3f{0.02f, 0.034f, 0.016f}, Vec3f{0.055f, 0.07f, 0.028f}, variety));
    soil.albedo = mix(mix(soil.albedo, living * shade, growth), Vec3f{0.17f, 0.15f, 0.12f} * sqrt(shade), rock);
    soil.slope = mix(soil.slope, slope + Vec2<F>{lumps.c, lumps.d} * 0.55f, max(growth, rock));
    return soil;
  }

 private:
  template <class F>
  KERNEL_FN void add_ripples(Soil<F>& soil, const Vec2<F>& place, F height, F width, const Channels<F>& patches,
                             const Channels<F>& grain) const {
    const F near = smoothstep(0.2f, 0.05f, width);
    const F rippled = near * smoothstep(-0.2f, -0.8f, height) * saturate(0.7f + 0.25f * patches.a);
    const SinCos<F> ripple = sincos_turns(frames[kRipples].at(place).x + 0.42f * patches.b + 0.05f * patches.a);
    const Vec2f across = frames[kRipples].u * rsqrt(dot(frames[kRipples].u, frames[kRipples].u));
    const F trodden = near * (0.025f + 0.2f * smoothstep(0.25f * bare_height, 0.6f * bare_height, height) +
                              0.08f * smoothstep(0.0f, -1.0f, height));
    soil.slope = soil.slope + across * (0.3f * rippled * ripple.cos * (1.0f + 0.5f * ripple.sin)) +
                 Vec2<F>{grain.c, grain.d} * trodden;
    soil.albedo = soil.albedo * (1.0f + 0.2f * rippled * ripple.sin + (0.07f * near + 0.6f * trodden) * grain.e);
  }
};

}  // namespace spindrift
