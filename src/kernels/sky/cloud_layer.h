// The shape of the low clouds, from scattered cumulus to overcast. A map sets the height above a flat base, and 3D
// noise erodes it (after Schneider and Vos 2015). Positions are from the anchor, with y above the curved sea.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

inline constexpr float kWeatherPeriod = 49152;  // m; taste

// An octave of the 3D noise.
struct Billows {
  int frequency;    // whole periods per kWeatherPeriod
  float amplitude;  // m
};
// Taste.
inline constexpr Billows kCloudShape{17, 100}, kCloudDetail{67, 50}, kCloudFine{263, 24};

template <class F>
struct CloudColumn {
  F top;               // m above the base; negative between clouds
  F vigour, mottling;  // standard normal: over many clouds, and within one
};

struct CloudLayer {
  static constexpr float kNoiseReach = 380;      // m: the most that noise adds to a cloud
  static constexpr float kMostThickness = 1900;  // m; taste

  TexelPair* map;  // null for no clouds
  const Pair<int>* noise_volume;
  Drift drift;
  float base;                // m
  float thickness;           // m
  float threshold;           // of the map, above which there is cloud
  float overcast;            // 0 to 1: how far the clouds have merged into one deck
  bool is_changing = false;  // whether those three are keyed

  // In 2^-32 of kWeatherPeriod.
  template <class F>
  static KERNEL_FN Vec3<IntOf<F>> place_of(const Vec3<F>& point) {
    const Vec3<F> periods = point * (1 / kWeatherPeriod);
    return {fixed_fraction(periods.x), fixed_fraction(periods.y), fixed_fraction(periods.z)};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN CloudColumn<F> column_at(const Vec3<F>& point) const {
    using I = IntOf<F>;
    constexpr float kFlattening = 0.38f;  // of the tallest clouds; taste
    const Vec2<I> place = horizontal(place_of(point));
    const Vec3<F> weather = drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      Channels<I> sums{};
      noise_map(map).add_bilinear(sums, wrapping_sum(place, convert<I>(offset)), kFullWeight);
      const Channels<F> texel = weather_format().decode(sums);
      return Vec3<F>{texel.a, texel.b, texel.c};
    });
    const F excess = weather.x - threshold;
    // Where the air is stable, they spread out in flat rafts.
    const F flattening = kFlattening + 0.55f * max(0.6f - weather.y, 0.0f) * (1 - overcast);
    return {excess * rough_reciprocal(1.0f + flattening * max(excess, 0.0f)) * (0.5f * thickness), weather.y,
            weather.z};
  }

  // Standard normal.
  template <class F>
  [[nodiscard]] KERNEL_FN F noise_at(const Vec3<F>& point, int frequency) const {
    using I = IntOf<F>;
    // The wind shears the billows, and stable air squashes them.
    constexpr float kShear = 0.5f, kSquash = 1.35f;  // taste
    const Vec3<I> place = place_of(Vec3<F>{point.x + kShear * point.y, kSquash * point.y, point.z});
    return drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      const auto repeated = [&](I from, int by) { return wrapping_product(wrapping_sum(from, I(by)), I(frequency)); };
      return sample_noise_volume(noise_volume,
                                 Vec3{repeated(place.x, offset.x), repeated(place.y, 0), repeated(place.z, offset.y)});
    });
  }

  // An approximate signed distance in metres, positive inside the cloud. `noise` is how far the billows push its top
  // out.
  template <class F>
  [[nodiscard]] KERNEL_FN F depth(F altitude, const CloudColumn<F>& column, F noise) const {
    // Taste: a cumulus has a flat base, and a deck hangs lower where it is thick.
    constexpr float kBaseSharpness = 2.2f, kBaseInset = 150.0f, kBaseNoise = 0.5f, kSag = 110.0f;
    const F height = altitude - base;
    return min(column.top - height + noise, kBaseSharpness * height - kBaseInset + kBaseNoise * noise +
                                                (kSag * overcast) * (column.mottling - 1.5f));
  }

  // The fraction of sunlight that reaches the sea unscattered.
  template <class F>
  [[nodiscard]] KERNEL_FN F shadow(const Vec2<F>& position, const Vec3f& sun) const {
    constexpr float kUmbra = 260.0f, kLit = 20.0f;  // m of cloud top; taste
    return smoothstep(kUmbra, kLit, column_at(toward_sun(position, 0.0f, sun)).top);
  }

  // Where the sunbeam through a point crosses the lower part of the clouds.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> toward_sun(const Vec2<F>& position, Like<F> altitude, const Vec3f& sun) const {
    constexpr float kSampleHeight = 200;  // m above the base; taste
    constexpr float kMinSunSine = 0.03f;  // bounds the offset at sunset; taste
    const Vec2<F> above =
        position + horizontal(sun) * ((base + kSampleHeight - altitude) * (1 / max(sun.y, kMinSunSine)));
    return {above.x, base + kSampleHeight, above.y};
  }
};

}  // namespace spindrift
