// The sky-view table. The clear sky is symmetric about the sun's azimuth, so half is kept, and it depends on the sun's
// elevation alone. Columns run by sin(azimuth from the sun / 2) and rows by sqrt(tan(elevation / 2)): dense at the sun
// and the horizon, and free of inverse trigonometry.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/sky/environment_map.h"
#include "kernels/sky/gradient_sky.h"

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
  float sun_sine;  // of its elevation

  // `sine` is of the ray's elevation, and `bearing_cosine` of its bearing from the sun's.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(F sine, F bearing_cosine) const {
    const F sun_cosine =
        sine * sun_sine + bearing_cosine * sqrt(max((1.0f - square(sine)) * (1.0f - square(sun_sine)), 0.0f));
    return fog.over(
        is_gradient ? gradient.radiance(sine, sun_cosine) : scattered_radiance(atmosphere, sine, sun_sine, sun_cosine),
        sine);
  }
};

struct BakeSkyMap {
  SkyModel model;
  Quad<float>* map;  // [kSkyMapSize][kSkyMapSize]

  [[nodiscard]] static KERNEL_FN Extent extent() { return {kSkyMapSize, kSkyMapSize}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kStep = 1.0f / (kSkyMapSize - 1);
    const float tangent = square(to_float(at.y) * kStep);
    const F sine = 2.0f * tangent / (1.0f + square(tangent));
    const Vec3<F> radiance = model.radiance(sine, 1.0f - 2.0f * square(to_float(columns(at)) * kStep));
    store(at, row_of(map, at.y, kSkyMapSize), as_quad(radiance));
  }
};

inline constexpr float kSunRadius = 0.00465f;  // rad; measured: the sun's mean angular radius

struct Sky {
  const Quad<float>* map;
  const Quad<float>* env_map;  // null where the map is the whole sky
  Vec3f sun_direction;         // unit, toward the sun
  Vec2f sun_bearing;           // unit
  Vec3f sun_irradiance;        // at the sea, on a plane that faces it
  Vec3f sun_disc;              // the radiance of its disc; zero where the map has its own
  Vec3f mean_horizon;
  Vec3f air_extinction;  // per metre along a path from the eye down to the sea

  // Below the horizon it keeps the horizon's colour. The map is smooth, and needs no blur.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance(const Vec3<F>& direction, F blur_angle) const {
    if (env_map == nullptr) return clear_radiance(direction);
    const Bearing<F> bearing = bearing_of(direction);
    return sample_env_map(env_map, bearing.direction, sqrt(max(direction.y, 0.0f) * reciprocal(1.0f + bearing.length)),
                          blur_angle);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> clear_radiance(const Vec3<F>& direction) const {
    const Bearing<F> bearing = bearing_of(direction);
    const F row = sqrt(max(direction.y, 0.0f) * reciprocal(1.0f + bearing.length));
    const Vec2<F> chord = bearing.direction - sun_bearing;
    return look_up(map, kSkyMapSize, table_cell(0.5f * sqrt(dot(chord, chord)), kSkyMapSize),
                   table_cell(row, kSkyMapSize));
  }

  // The radiance of an infinite path of air: that of the horizon, at the same angle from the sun.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> airlight(const Vec3<F>& direction) const {
    constexpr float kBlurAngle = 0.05f;  // rad; taste
    // Straight down has no bearing, so there the horizon is averaged.
    if (env_map != nullptr) {
      const Bearing<F> bearing = bearing_of(direction);
      return mix(mean_horizon, sample_env_map(env_map, bearing.direction, F(0.0f), F(kBlurAngle)),
                 square(bearing.length));
    }
    // The floor is for a sun at the zenith.
    const F cosine = dot(direction, sun_direction) * (1.0f / max(dot(horizontal(sun_direction), sun_bearing), 0.01f));
    return look_up(map, table_cell(sqrt(max(0.5f - 0.5f * cosine, 0.0f)), kSkyMapSize));
  }

  // The sky and the sun's disc, whose rim is antialiased over `pixel_angle`.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> radiance_with_sun(const Vec3<F>& direction, float pixel_angle) const {
    const Vec3<F> chord = direction - sun_direction;
    const F cover = saturate((kSunRadius - sqrt(dot(chord, chord))) * (1.0f / pixel_angle) + 0.5f);
    // Taste: the halo from the coarsest haze, which holds under 1% of the light. Its radius is in sun radii.
    constexpr float kHaloRadius = 1.6f, kHaloRadiance = 1.1e-3f, kHaloCutOff = 0.15f;
    const F halo = rsqrt(1.0f + dot(chord, chord) * (1 / square(kHaloRadius * kSunRadius)));
    // Disc and sky differ a thousandfold, so only a steep ramp still looks like an edge after the tone curve.
    return clear_radiance(direction) +
           sun_disc * (square(square(square(cover))) +
                       kHaloRadiance * halo * halo * halo * smoothstep(0.0f, kHaloCutOff, halo));
  }

  // The radiance of a sky pixel in ShadePixels. It is black under clouds or an HDRI, which ShadeSky adds later.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const Vec3<F>& direction, float pixel_angle) const {
    return env_map != nullptr ? Vec3<F>{} : radiance_with_sun(direction, pixel_angle);
  }
};

}  // namespace spindrift
