// Altocumulus and cirrus, as two thin sheets above the low clouds.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/clouds.h"
#include "kernels/surface/view.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

inline constexpr float kHighCloudPeriod = 160e3;  // m; taste

struct HighClouds {
  TexelPair* map;      // null for none
  PatternFrame frame;  // u runs along the wind aloft
  Drift drift;
  float altitude;   // m, of the altocumulus
  float threshold;  // of a standard normal value, above which each sheet has cloud
  Vec3f haze_extinction;
  Vec3f irradiance;  // above the air

  template <class F>
  KERNEL_FN void add(CloudSample<F>& view, const Clouds& low, const Vec3<F>& ray, float pixel_angle) const {
    constexpr float kCirrusAbove = 4500;  // m; taste
    if (map == nullptr || !any(view.transmittance > 0.0f)) return;
    const CloudLight& light = low.light;
    const F sun_cosine = dot(ray, light.sun_direction);
    KERNEL_NO_UNROLL
    for (int sheet = 0; sheet < 2; ++sheet) {
      const float height = altitude + kCirrusAbove * to_float(sheet);
      const F rise = max(ray.y, 0.0f);
      const F distance = distance_to_height(rise, height - low.eye.y);
      const F sine = rise + distance * (1 / kEarthRadius);  // of the angle at which the ray crosses it
      // Real clouds have depth, so they are never as foreshortened as a sheet. This lowers the far ones.
      constexpr float kLift = 0.035f;  // taste
      const F apparent = distance_to_height(rise + kLift * square(1.0f - rise), height - low.eye.y);
      const Vec2<F> position = horizontal(ray) * apparent + horizontal(low.eye);
      const Spot<F> spot{fixed_position(frame.at(position)),
                         rough_log2(apparent * rough_rsqrt(sine + kLift) * (pixel_angle / kHighCloudPeriod))};
      const Sheet<F> cloud = sheet == 0 ? altocumulus(spot, light.sun_direction) : cirrus(spot);
      if (!any(cloud.optical_depth > 0.0f)) continue;
      // Real sheets have some depth, which limits the path of a grazing ray.
      constexpr float kLeastSine = 0.12f;  // taste
      const F opacity = 1.0f - exp(-cloud.optical_depth * rough_reciprocal(sine + kLeastSine));
      // Toward the sun it is earlier in the evening.
      const Vec3<F> sun = sunlight_at({haze_extinction, nullptr}, F(height),
                                      light.sun_direction.y + distance * sun_cosine * (1 / kEarthRadius)) *
                          irradiance;
      // Taste: a forward lobe for single scattering, and a broad one for the rest.
      const F phase =
          exp(-cloud.shade) * (0.45f * henyey_greenstein(sun_cosine, 0.75f) + 0.05f) +
          rough_reciprocal(1.0f + 0.45f * cloud.shade) * (0.3f * henyey_greenstein(sun_cosine, 0.3f) + 0.07f);
      constexpr float kSkylight = 0.8f;  // taste
      const float air = luminance(haze_extinction) * kHazeScaleHeight +
                        rayleigh_scattering().y * kRayleighScaleHeight * (1 - exp(-height / kRayleighScaleHeight));
      view.add_light(sun * phase + light.skylight * kSkylight, opacity * view.transmittance,
                     exp(distance * (-air / height)));
      view.transmittance = view.transmittance * (1.0f - opacity);
    }
  }

 private:
  template <class F>
  struct Spot {
    Vec2<IntOf<F>> place;  // in 2^-32 of the period
    F width_log2;          // of the filter, in periods
  };

  template <class F>
  struct Sheet {
    F optical_depth;  // straight up
    F shade;          // the optical depth that sunlight has crossed
  };

  // The map, repeated `along` and `across` times in the period, and moved by `shift` of its own periods.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> read(const Spot<F>& spot, int along, int across, const Vec2<F>& shift) const {
    using I = IntOf<F>;
    const F width_log2 = spot.width_log2 + rough_log2(to_float(max(along, across)));
    return drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      const Vec2<I> place = wrapping_sum(spot.place, convert<I>(offset));
      const Vec2<I> repeated{wrapping_product(place.x, I(along)), wrapping_product(place.y, I(across))};
      const Channels<F> texel =
          noise_map(map).sample(weather_format(), wrapping_sum(repeated, fixed_position(shift)), width_log2);
      return Vec3<F>{texel.a, texel.b, texel.c};
    });
  }

  // Rafts of cloudlets. The weights and frequencies are all taste.
  template <class F>
  [[nodiscard]] KERNEL_FN Sheet<F> altocumulus(const Spot<F>& spot, const Vec3f& sun) const {
    const F raft = read(spot, 1, 2, Vec2<F>{0.3f, 0.7f}).y - threshold - 0.25f;
    if (!any(raft > -1.0f)) return {0.0f, 0.0f};
    const auto excess = [&](float sunward) KERNEL_INLINE {
      const Vec2f shift = Vec2f{dot(horizontal(sun), frame.u), dot(horizontal(sun), frame.v)} * sunward;
      const Vec3<F> broad = read(spot, 5, 4, convert<F>(shift * 4.5f));
      const Vec3<F> fine = read(spot, 13, 11, convert<F>(shift * 12.0f));
      return max(raft + 0.25f * broad.y + 0.2f * broad.z + 0.24f * fine.z, 0.0f) * saturate(2.0f * raft + 2.0f);
    };
    const F here = excess(0);
    const F sunward = excess(160);
    return {2.2f * square(here) + 0.25f * here, (2.2f * sunward + 1.2f * here) * (1.6f - sun.y)};
  }

  // Fibres drawn out by the wind, and bent. The weights and frequencies are all taste.
  template <class F>
  [[nodiscard]] KERNEL_FN Sheet<F> cirrus(const Spot<F>& spot) const {
    const F band = read(spot, 1, 1, Vec2<F>{}).y;
    const F veil = band - threshold + 0.4f;
    if (!any(veil > -0.8f)) return {0.0f, 0.0f};
    Spot<F> smooth = spot;
    smooth.width_log2 = max(spot.width_log2, -6.5f);
    const F bend = read(smooth, 1, 1, Vec2<F>{0.55f, 0.2f}).y;
    const Vec3<F> coarse = read(spot, 2, 4, Vec2<F>{0.0f, 0.05f * bend});
    const Vec3<F> fine = read(spot, 5, 11, Vec2<F>{0.015f * coarse.y, 0.16f * bend + 0.02f * band});
    const F excess = max(0.7f * veil + 0.45f * coarse.y + 0.12f * coarse.z + 0.25f * fine.y + 0.08f * fine.z, 0.0f) *
                     saturate(veil + 0.8f);
    return {0.045f * square(excess), 0.25f * excess};
  }
};

}  // namespace spindrift
