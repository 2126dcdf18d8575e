// The ground's procedural material: rippled sand, rock where it is steep, and coral or scrub.
#pragma once

#include <array>

#include "kernels/coast/ground.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

inline constexpr int kDrapeSize = 1024;
inline constexpr int kDrapeLevels = 9;

// Taste: grain and sand ripples fade out between these filter widths, in metres.
inline constexpr float kSandDetailFull = 0.05f;
inline constexpr float kSandDetailEnd = 0.2f;

inline constexpr float kMaxRelief = 0.7f;  // m, either way: see GroundMaterial

template <class F>
struct GroundMaterial {
  Vec3<F> albedo;
  Vec2<F> slope;
  F unevenness;     // standard normal noise that varies over metres
  F relief = 0.0f;  // m above the smooth ground, of hummocks and growth; `slope` leaves it out
};

struct GroundCover {
  enum Pattern { kBroad, kPatches, kLumps, kGrain, kRipples, kDrape, kPatternCount };

  TexelPair* weather;  // see host/noise/noise_tables.h
  TexelPair* lace;
  const Texel* drape;  // the user's texture, as linear RGB; null for none
  std::array<PatternFrame, kPatternCount> frames;
  std::array<float, kPatternCount> periods_log2;
  Vec3f color;
  float growth_threshold;  // on standard normal noise, above which coral or scrub grows
  float bare_height;       // m: waves keep the land bare up to here

  // `width` is the filter's, in metres. The inline weights on noise channels are all taste.
  template <class F>
  [[nodiscard]] KERNEL_FN GroundMaterial<F> at(const Ground& ground, const Vec2<F>& position, F height, F width) const {
    // Taste: albedos.
    constexpr Vec3f kLitter{0.15f, 0.14f, 0.08f}, kRock{0.17f, 0.15f, 0.12f};
    constexpr Vec3f kDarkCoral{0.07f, 0.065f, 0.045f}, kLightCoral{0.2f, 0.135f, 0.08f};
    constexpr Vec3f kDarkScrub{0.02f, 0.034f, 0.016f}, kLightScrub{0.055f, 0.07f, 0.028f};
    const F width_log2 = rough_log2(width);
    const auto noise = [&](TexelPair* map, const ByteFormat& format, Pattern pattern) {
      return noise_map(map).sample(format, fixed_position(frames[pattern].at(position)),
                                   width_log2 - periods_log2[pattern]);
    };
    const Vec2<F> slope = ground.slope(position, width);
    const Channels<F> broad = noise(weather, weather_format(), kBroad);
    const Channels<F> patches = noise(weather, weather_format(), kPatches);
    if (drape != nullptr) {
      const Channels<F> texel = sample_trilinear<MapFormat>(
          drape, mip_blend(kDrapeSize, kDrapeLevels, width_log2 - periods_log2[kDrape] + 10.0f),
          wrapped(frames[kDrape].at(position)));
      return {Vec3<F>{texel.a, texel.b, texel.c} * (1 / kChannelRange), slope, patches.b};
    }
    constexpr float kSandMottling = 0.025f;  // taste
    GroundMaterial<F> material{color * (1.0f + kSandMottling * (broad.b + patches.b + patches.a)), slope,
                               0.15f * patches.b + 0.7f * broad.a + 0.7f * broad.b};
    constexpr float kHummocks = 0.035f;  // m; taste
    material.relief = kHummocks * (patches.b + 0.35f * patches.a);
    // Litter and grass stain the sand that waves never reach.
    constexpr float kLitterCover = 0.7f;                       // taste
    constexpr float kLitterStart = -1.2f, kLitterFull = 0.6f;  // m above bare_height; taste
    material.albedo = mix(
        material.albedo, kLitter,
        kLitterCover * smoothstep(kLitterStart, kLitterFull,
                                  height - bare_height + 0.25f * (patches.b + broad.a) - max(growth_threshold, 0.0f)));
    F foliage = 0.0f;
    if (any(width < kSandDetailEnd)) {
      const Channels<F> grain = noise(lace, lace_format(), kGrain);
      add_ripples(material, position, height, width, broad, patches, grain);
      foliage = (grain.a + 0.5f * grain.e) * smoothstep(kSandDetailEnd, kSandDetailFull, width);
    }

    const F steepness = sqrt(dot(slope, slope));
    // Taste: coral favours slopes and the reef flat, but not the last half metre of depth. Scrub keeps above the waves.
    constexpr float kReefFoot = -1.7f, kReefLow = -1.1f, kReefHigh = -0.7f, kReefTop = -0.45f;  // m
    constexpr float kShallowsStart = -0.6f, kShallowsFull = -0.3f;                              // m
    constexpr float kSlopeGain = 8.0f, kMaxSlopeBonus = 2.8f, kReefBonus = 1.7f, kShallowsPenalty = 4.0f;
    constexpr float kCoralBias = 1.5f, kScrubBias = 2.5f, kScrubPerMetre = 2.6f, kMaxScrubBonus = 3.0f;
    const F reef_flat = smoothstep(kReefFoot, kReefLow, height) * smoothstep(kReefTop, kReefHigh, height);
    const F coral = 0.45f * broad.b + min(kSlopeGain * steepness, kMaxSlopeBonus) + kReefBonus * reef_flat -
                    kShallowsPenalty * smoothstep(kShallowsStart, kShallowsFull, height) - kCoralBias;
    const F scrub = 0.3f * broad.b + min(kScrubPerMetre * (height - bare_height) - kScrubBias, kMaxScrubBonus);
    const F growth_potential = select(height < 0.0f, coral, scrub) + 0.5f * broad.a + 0.3f * patches.b +
                               0.3f * (patches.a + foliage) - growth_threshold;
    constexpr float kGrowthStart = -0.5f, kGrowthFull = 0.6f;  // taste
    constexpr float kRockStart = 0.55f, kRockFull = 0.85f;     // slopes; taste
    const F growth = smoothstep(kGrowthStart, kGrowthFull, growth_potential);
    const F rock = smoothstep(kRockStart, kRockFull, steepness + 0.06f * (broad.a + patches.b)) * (1.0f - growth);
    if (!any(growth + rock > 0.0f)) return material;

    // Taste: the cell walls of the lace texture darken the gaps between crowns, and its slopes are their bumps.
    constexpr float kCoralGaps = -0.42f, kScrubGaps = -0.6f, kBumpSlope = 0.55f, kVarietyRange = 1.5f;
    const Channels<F> lumps = noise(lace, lace_format(), kLumps);
    const F occlusion =
        exp(select(height < 0.0f, F(kCoralGaps), F(kScrubGaps)) * lumps.a + 0.16f * patches.a - 0.5f * foliage);
    const F variety = smoothstep(-kVarietyRange, kVarietyRange, patches.b + 0.7f * broad.a);
    const Vec3<F> growth_albedo =
        select(height < 0.0f, mix(kDarkCoral, kLightCoral, variety), mix(kDarkScrub, kLightScrub, variety));
    material.albedo = mix(mix(material.albedo, growth_albedo * occlusion, growth), kRock * sqrt(occlusion), rock);
    material.slope = mix(material.slope, slope + Vec2<F>{lumps.c, lumps.d} * kBumpSlope, max(growth, rock));
    constexpr float kGrowthHeight = 0.4f, kLumpHeight = 0.06f, kTallest = 1.6f;  // m, and the last of potential; taste
    material.relief = material.relief + kGrowthHeight * smoothstep(kGrowthStart, kTallest, growth_potential) -
                      growth * kLumpHeight * lumps.a;
    return material;
  }

 private:
  template <class F>
  KERNEL_FN void add_ripples(GroundMaterial<F>& material, const Vec2<F>& position, F height, F width,
                             const Channels<F>& broad, const Channels<F>& patches, const Channels<F>& grain) const {
    // Taste: wave ripples, which form under water. The inline weights on noise channels are taste too.
    constexpr float kRippleStart = -0.2f, kRippleFull = -0.8f;  // m
    constexpr float kRippleSlope = 0.65f, kRippleSharpness = 0.6f, kRippleContrast = 0.3f;
    // Taste: the slopes of bumps. Sand is smooth in the swash zone, and rougher above and below it.
    constexpr float kSwashBumps = 0.025f, kDryBumps = 0.2f, kSubmergedBumps = 0.08f;
    constexpr float kDryStart = 0.25f, kDryFull = 0.6f;  // of bare_height
    constexpr float kSubmergedFull = -1.0f;              // m
    constexpr float kGrainContrast = 0.07f, kBumpContrast = 0.6f;
    const F detail = smoothstep(kSandDetailEnd, kSandDetailFull, width);
    const F rippled = detail * smoothstep(kRippleStart, kRippleFull, height) * saturate(0.7f + 0.25f * patches.a);
    const SinCos<F> ripple =
        sincos_turns(frames[kRipples].at(position).x + 1.5f * broad.b + 0.22f * patches.b + 0.035f * patches.a);
    const Vec2f across = frames[kRipples].u * rsqrt(dot(frames[kRipples].u, frames[kRipples].u));
    const F bumpiness =
        detail * (kSwashBumps + kDryBumps * smoothstep(kDryStart * bare_height, kDryFull * bare_height, height) +
                  kSubmergedBumps * smoothstep(0.0f, kSubmergedFull, height));
    material.slope = material.slope +
                     across * (kRippleSlope * rippled * ripple.cos * (1.0f + kRippleSharpness * ripple.sin)) +
                     Vec2<F>{grain.c, grain.d} * bumpiness;
    material.albedo = material.albedo * (1.0f + kRippleContrast * rippled * ripple.sin +
                                         (kGrainContrast * detail + kBumpContrast * bumpiness) * grain.e);
  }
};

}  // namespace spindrift
