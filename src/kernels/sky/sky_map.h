// The sky-view table. The clear sky depends only on a ray's elevation and on its angle from the sun. Columns run by
// sin(that angle / 2) and rows by sqrt(sin(elevation)): dense at the sun and the horizon, and free of trigonometry.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/bright_disc.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/gradient_sky.h"
#include "kernels/sky/haze_bands.h"

namespace spindrift {

inline constexpr int kSkyMapSize = 128;

// A shallow bank of fog, for visibilities too short for the atmosphere's haze.
struct Fog {
  float optical_depth;  // straight up
  Vec3f radiance;       // where it is opaque

  template <class F>
  [[nodiscard]] KERNEL_FN F transmittance(F sine) const {
    constexpr float kMinSine = 0.02f;  // bounds the path at the horizon; taste
    return exp(-optical_depth * reciprocal(max(sine, kMinSine)));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> over(const Vec3<F>& sky, F sine) const {
    constexpr float kHorizonBrightness = 0.85f, kZenithGain = 0.3f;  // taste
    return optical_depth > 0 ? mix(radiance * (kHorizonBrightness + kZenithGain * sine), sky, transmittance(sine))
                             : sky;
  }
};

struct SkyModel {
  bool is_gradient;
  GradientSky gradient;
  Atmosphere atmosphere;
  Fog fog;
  float sun_sine;                // of its elevation
  Vec3f irradiance = {1, 1, 1};  // above the air
  Vec3f airglow = {};

  // `sine` is of the ray's elevation, and `sun_cosine` of its angle from the sun.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(F sine, F sun_cosine) const {
    return fog.over(is_gradient
                        ? gradient.radiance(sine, sun_cosine)
                        : scattered_radiance(atmosphere, lifted(sine), sun_sine, sun_cosine) * irradiance + airglow,
                    sine);
  }

 private:
  // The model of multiple scattering dims the last degrees above the horizon, which by day are the sky's brightest.
  template <class F>
  [[nodiscard]] KERNEL_FN F lifted(F sine) const {
    constexpr float kByDay = 0.05f, kAtSunset = 0.008f, kDaySunSine = 0.3f;  // taste
    const float least = mix(kAtSunset, kByDay, saturate(sun_sine / kDaySunSine));
    return sqrt(square(sine) * (1 - square(least)) + square(least));
  }
};

struct BakeSkyMap {
  SkyModel model;
  Quad<float>* map;  // [kSkyMapSize][kSkyMapSize]

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kSkyMapSize, kSkyMapSize}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kStep = 1.0f / (kSkyMapSize - 1);
    const Vec3<F> radiance =
        model.radiance(F(square(to_float(at.y) * kStep)), 1.0f - 2.0f * square(to_float(columns(at)) * kStep));
    store(at, row_of(map, at.y, kSkyMapSize), as_quad(radiance));
  }
};

// Copies the table, and gives each entry the relative gradient of its luminance: two signed halves of a word, in 2^-15
// per entry. A reflection then reads one entry, where interpolation would read four.
struct AddSkyGradients {
  const Quad<float>* map;
  Quad<float>* with_gradients;

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kSkyMapSize, kSkyMapSize}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const auto entry = [&](I x, I y) { return xyz(gather(map, y * kSkyMapSize + x)); };
    const Vec3<F> own = entry(columns(at), at.y);
    const auto gradient = [&](int right, int down) KERNEL_INLINE {
      const auto moved = [&](int side) {
        return Vec2<I>{clamp(columns(at) + side * right, 0, kSkyMapSize - 1),
                       clamp(at.y + side * down, 0, kSkyMapSize - 1)};
      };
      const Vec2<I> from = moved(-1);
      const Vec2<I> to = moved(1);
      const F relative = luminance(entry(to.x, to.y) - entry(from.x, from.y)) *
                         reciprocal((luminance(own) + 1e-20f) * to_float(to.x - from.x + to.y - from.y));
      return nearest_int(clamp(relative, -0.99f, 0.99f) * 0x1p15f);
    };
    store(at, row_of(with_gradients, at.y, kSkyMapSize),
          Quad<F>{own.x, own.y, own.z, float_from_bits(gradient(1, 0) << 16 | (gradient(0, 1) & 0xFFFF))});
  }
};

// The radiance at this offset from an entry of that copy.
template <class F>
KERNEL_FN Vec3<F> extrapolated(const Quad<F>& entry, const Vec2<F>& offset) {
  const Vec2<F> gradient{to_float(bits_of(entry.w)), to_float(bits_of(entry.w) << 16)};
  return xyz(entry) * (1.0f + dot(gradient, offset) * 0x1p-31f);
}

inline constexpr float kSunRadius = 0.00465f;  // rad; measured: the sun's mean angular radius

struct Sky {
  const Quad<float>* map;   // with gradients
  const EnvBlock* env_map;  // null where the map is the whole sky
  Vec3f sun_direction;      // unit, toward the sun
  Vec2f sun_bearing;        // unit
  Vec3f sun_irradiance;     // at the sea, on a plane that faces it
  Vec3f sun_disc;           // the radiance of its disc; zero where the map has its own
  Vec3f mean_horizon;
  Vec3f air_extinction;  // per metre along a path from the eye down to the sea
  HazeBands bands = {};

  // For reflections. Below the horizon it keeps the horizon's colour. The table is smooth, and needs no blur.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, F blur_angle) const {
    if (env_map != nullptr) return sample_env_map(env_map, direction, blur_angle);
    const Vec2<F> place = place_in_map(direction) * to_float(kSkyMapSize - 1);
    const Vec2<IntOf<F>> nearest{nearest_int(place.x), nearest_int(place.y)};
    return extrapolated(gather(map, nearest.y * kSkyMapSize + nearest.x),
                        Vec2<F>{place.x - to_float(nearest.x), place.y - to_float(nearest.y)});
  }

  // From 0 to 1 on each axis.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> place_in_map(const Vec3<F>& direction) const {
    return {rough_sqrt(saturate(0.5f - 0.5f * dot(direction, sun_direction))), rough_sqrt(saturate(direction.y))};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> clear_radiance(const Vec3<F>& direction) const {
    const Vec2<F> place = place_in_map(direction);
    return bands.over(look_up(map, kSkyMapSize, table_cell(place.x, kSkyMapSize), table_cell(place.y, kSkyMapSize)),
                      direction);
  }

  // The radiance of an infinite path of air: that of the horizon, at the same angle from the sun.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> airlight(const Vec3<F>& direction) const {
    constexpr int kBlurLevel = 2;  // taste
    // Straight down has no bearing, so there the horizon is averaged.
    if (env_map != nullptr) {
      return mix(mean_horizon,
                 sample_env_level(env_map, Vec2<F>{env_map_column(direction), 0.0f}, IntOf<F>(kBlurLevel)),
                 dot(horizontal(direction), horizontal(direction)));
    }
    // No level ray is nearer to the sun than its elevation, or further than the opposite.
    const float reach = dot(horizontal(sun_direction), sun_bearing);
    const F cosine = clamp(dot(direction, sun_direction), -reach, reach);
    const F place = rough_sqrt(saturate(0.5f - 0.5f * cosine)) * to_float(kSkyMapSize - 1);
    return extrapolated(gather(map, nearest_int(place)), Vec2<F>{place - to_float(nearest_int(place)), 0.0f});
  }

  // The sun's disc and halo. Its rim is antialiased over `pixel_angle`.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sun_radiance(const Vec3<F>& direction, float pixel_angle) const {
    const Vec3<F> chord = direction - sun_direction;
    F cover = 0.0f;
    if (any(dot(chord, chord) < square(kSunRadius + kDiscReach * pixel_angle)))
      cover = disc_cover((kSunRadius - sqrt(dot(chord, chord))) * (1 / pixel_angle), kSunRadius / pixel_angle);
    // Taste: the halo from the coarsest haze, which holds under 1% of the light. Its radius is in sun radii.
    constexpr float kHaloRadius = 1.6f, kHaloRadiance = 1.1e-3f, kHaloCutOff = 0.15f;
    const F halo = rsqrt(1.0f + dot(chord, chord) * (1 / square(kHaloRadius * kSunRadius)));
    return sun_disc * (cover + kHaloRadiance * halo * halo * halo * smoothstep(0.0f, kHaloCutOff, halo));
  }

  // The radiance of a sky pixel in ShadePixels. It is black under clouds or an HDRI, which a later kernel adds.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const Vec3<F>& direction, float pixel_angle) const {
    return env_map != nullptr ? Vec3<F>{} : clear_radiance(direction) + sun_radiance(direction, pixel_angle);
  }
};

}  // namespace spindrift
