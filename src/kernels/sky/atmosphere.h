// Sunlight in a spherical atmosphere of air, sea haze and ozone. The coefficients of air and ozone, and the treatment
// of multiple scattering, follow Hillaire 2020. Radiance is per unit of the sun's irradiance above the air.
#pragma once

#include "kernels/math/phase_function.h"
#include "kernels/math/table.h"
#include "kernels/surface/view.h"

namespace spindrift {

inline constexpr float kAirScaleHeight = 8000.0f;  // m
inline constexpr float kHazeScaleHeight = 300.0f;  // m: the marine boundary layer
inline constexpr float kAtmosphereHeight = 80e3f;  // m
inline constexpr float kHazeAlbedo = 0.97f;

// Per metre, at sea level; ozone at the peak of its layer, 25 km up.
KERNEL_FN Vec3f air_scattering() { return {5.802e-6f, 13.558e-6f, 33.1e-6f}; }
KERNEL_FN Vec3f ozone_absorption() { return {0.650e-6f, 1.881e-6f, 0.085e-6f}; }

// Light that has scattered more than once, by the sun's height (columns) and the point's (rows).
inline constexpr int kAmbientColumns = 32;
inline constexpr int kAmbientRows = 8;

struct Atmosphere {
  Vec3f haze_extinction;       // per metre, at sea level
  const Quad<float>* ambient;  // [kAmbientRows][kAmbientColumns], holding log2 of the radiance
};

// The table's columns crowd around sunset, where the light changes fastest.
template <class F>
KERNEL_FN F ambient_column(F sun_sine) {
  const F root = sqrt(abs(sun_sine));
  return 0.375f + 0.625f * select(sun_sine < 0.0f, -root, root);
}
KERNEL_FN float sun_sine_of_ambient_column(float column) {
  const float root = (column - 0.375f) / 0.625f;
  return root * abs(root);
}

template <class F>
KERNEL_FN Vec3<F> ambient_radiance(const Atmosphere& atmosphere, F height, F sun_sine) {
  const Vec3<F> octaves =
      look_up(atmosphere.ambient, kAmbientColumns, table_cell(ambient_column(sun_sine), kAmbientColumns),
              table_cell(sqrt(height * (1.0f / kAtmosphereHeight)), kAmbientRows));
  return {exp2(octaves.x), exp2(octaves.y), exp2(octaves.z)};
}

// The height of a ray's lowest point, negative where the earth is in its way.
template <class F>
KERNEL_FN F lowest_height(F height, F sine) {
  const F dip = square(min(sine, 0.0f));
  return height - (height + kEarthRadius) * dip * reciprocal(1.0f + sqrt(max(1.0f - dip, 0.0f)));
}

// The length at sea-level density of a ray's path out of an exponential layer (Chapman 1931).
template <class F>
KERNEL_FN F slant_column(F height, F sine, float scale_height) {
  const float root = sqrt(0.5f * kEarthRadius / scale_height);
  const F upward = exp(height * (-1.0f / scale_height)) * scaled_erfc(abs(sine) * root);
  // Capped where the earth has long hidden the sun, so that it stays finite.
  const F both_ways = 2.0f * exp(min(lowest_height(height, sine) * (-1.0f / scale_height), 20.0f));
  return select(sine < 0.0f, both_ways - upward, upward) * (1.77245385f * root * scale_height);
}

// `sine` is of the sun's elevation at the point.
template <class F>
KERNEL_FN Vec3<F> sunlight_at(const Atmosphere& atmosphere, F height, F sine) {
  // Ozone is a shell from 10 to 40 km, 15 km thick at peak density, crossed at the angle that holds at its middle.
  const F radius_ratio = (height + kEarthRadius) * (1.0f / (kEarthRadius + 25e3f));
  const F ozone_column = 15e3f * saturate((40e3f - lowest_height(height, sine)) * (1.0f / 30e3f)) *
                         rsqrt(max(1.0f - square(radius_ratio) * (1.0f - square(sine)), 0.004f));
  const Vec3<F> depth = air_scattering() * slant_column(height, sine, kAirScaleHeight) +
                        atmosphere.haze_extinction * slant_column(height, sine, kHazeScaleHeight) +
                        ozone_absorption() * ozone_column;
  // As a camera set for daylight sees it: white is the sun through a middling path of air, and not the sun in space.
  return exp(depth * -1.0f) * Vec3f{0.94f, 1.0f, 1.1f};
}

template <class F>
struct AirRay {
  F height;      // m, at the start
  F sine;        // of the ray's elevation there
  F sun_sine;    // of the sun's elevation there
  F sun_cosine;  // of the angle between the ray and the sun
  F length;      // m
};

// One step of a ray. `air` and `haze` are the shares of light at the step that each scatters and the start receives.
template <class F>
struct AirStep {
  F height;
  F sun_sine;
  Vec3<F> air, haze;
};

template <class F>
KERNEL_FN F distance_to_space(F height, F sine) {
  const F along = (height + kEarthRadius) * sine;
  return sqrt(square(along) + (kAtmosphereHeight - height) * (height + (kAtmosphereHeight + 2 * kEarthRadius))) - along;
}

// Calls `visit(AirStep)` along the ray and returns its transmittance. Steps lengthen away from the start.
template <class F, class Visit>
KERNEL_FN Vec3<F> march(const Atmosphere& atmosphere, const AirRay<F>& ray, int steps, const Visit& visit) {
  const F radius = ray.height + kEarthRadius;
  Vec3<F> transmittance = grey(F(1.0f));
  F start = 0.0f;
  for (int step = 1; step <= steps; ++step) {
    const float share = to_float(step) / to_float(steps);
    const F end = ray.length * (share * share * share);
    const F middle = 0.5f * (start + end);
    const F gain = middle * (middle + 2.0f * radius * ray.sine);  // in the square of the radius
    const F local_radius = sqrt(square(radius) + gain);
    const F height = max(ray.height + gain * reciprocal(local_radius + radius), 0.0f);

    const Vec3<F> air = air_scattering() * (exp(height * (-1.0f / kAirScaleHeight)) * (end - start));
    const Vec3<F> haze = atmosphere.haze_extinction * (exp(height * (-1.0f / kHazeScaleHeight)) * (end - start));
    const Vec3<F> depth =
        air + haze + ozone_absorption() * (max(1.0f - abs(height - 25e3f) * (1.0f / 15e3f), 0.0f) * (end - start));
    const Vec3<F> passed = exp(depth * -1.0f);
    // The step's mean transmittance, (1 - passed) / depth, by its series where that would cancel.
    const auto mean = [](F d, F p) {
      return select(d < 0.02f, 1.0f - 0.5f * d, (1.0f - p) * reciprocal(max(d, 0.02f)));
    };
    const Vec3<F> seen =
        transmittance * Vec3<F>{mean(depth.x, passed.x), mean(depth.y, passed.y), mean(depth.z, passed.z)};

    const F sun_sine = (radius * ray.sun_sine + middle * ray.sun_cosine) * reciprocal(local_radius);
    visit(AirStep<F>{height, clamp(sun_sine, -1.0f, 1.0f), seen * air, seen * haze * kHazeAlbedo});
    transmittance = transmittance * passed;
    start = end;
  }
  return transmittance;
}

inline constexpr float kSkyEyeHeight = 10.0f;  // m

// The sky from just above the sea, without the sun's disc. `sine` is not negative.
template <class F>
KERNEL_FN Vec3<F> scattered_radiance(const Atmosphere& atmosphere, F sine, float sun_sine, F sun_cosine) {
  const F air_phase = (1.0f + square(sun_cosine)) * (3.0f / (16 * kPi));
  // Sea salt is coarse: a broad lobe, and a narrow one that is the sun's aureole.
  const F haze_phase = 0.96f * forward_lobe(sun_cosine, 0.62f) + 0.04f * forward_lobe(sun_cosine, 0.92f);
  const AirRay<F> ray{kSkyEyeHeight, sine, sun_sine, sun_cosine, distance_to_space(F(kSkyEyeHeight), sine)};
  Vec3<F> radiance{};
  march(atmosphere, ray, 32, [&](const AirStep<F>& step) {
    radiance = radiance +
               sunlight_at(atmosphere, step.height, step.sun_sine) * (step.air * air_phase + step.haze * haze_phase) +
               ambient_radiance(atmosphere, step.height, step.sun_sine) * (step.air + step.haze);
  });
  return radiance;
}

}  // namespace spindrift
