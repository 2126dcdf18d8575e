// Sunlight in a spherical atmosphere of air (Rayleigh), sea haze (Mie) and ozone. The layers of air and ozone,
// and multiple scattering, follow Hillaire 2020. Radiance is per unit of the sun's irradiance above the atmosphere.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/surface/view.h"
#include "kernels/texture/table.h"

namespace spindrift {

inline constexpr float kRayleighScaleHeight = 8000.0f;  // m; measured: Hillaire 2020
inline constexpr float kHazeScaleHeight = 600.0f;       // m, for the marine boundary layer; taste
inline constexpr float kAtmosphereHeight = 80e3f;       // m; taste
inline constexpr float kHazeAlbedo = 0.97f;             // taste
// Ozone's density is a tent function of height.
inline constexpr float kOzonePeakHeight = 25e3f;  // m; measured: Hillaire 2020
inline constexpr float kOzoneHalfWidth = 15e3f;   // m; measured: Hillaire 2020

// 1/m, at sea level and at the ozone's peak; taste: near Hillaire's, but for broad channels of colour.
// His single wavelengths turn the low sky pink.
KERNEL_FN Vec3f rayleigh_scattering() { return {6.0e-6f, 13.2e-6f, 28e-6f}; }
KERNEL_FN Vec3f ozone_absorption() { return {1.7e-6f, 1.7e-6f, 0.1e-6f}; }

// The multiple-scattering table, by the sun's elevation (columns) and the point's height (rows).
inline constexpr int kMultiScatterColumns = 32;
inline constexpr int kMultiScatterRows = 8;

struct Atmosphere {
  Vec3f haze_extinction;             // per metre, at sea level
  const Quad<float>* multi_scatter;  // [kMultiScatterRows][kMultiScatterColumns], holding log2 of the radiance
};

// Columns are densest at sunset, where the light changes fastest.
inline constexpr float kSunsetColumn = 0.375f;    // of the table's width; taste
inline constexpr float kDaytimeColumns = 0.625f;  // the rest of it

template <class F>
KERNEL_FN F multi_scatter_column(F sun_sine) {
  const F root = sqrt(abs(sun_sine));
  return kSunsetColumn + kDaytimeColumns * select(sun_sine < 0.0f, -root, root);
}
KERNEL_FN float sun_sine_of_multi_scatter_column(float column) {
  const float root = (column - kSunsetColumn) / kDaytimeColumns;
  return root * abs(root);
}

template <class F>
KERNEL_FN Vec3<F> multi_scatter_radiance(const Atmosphere& atmosphere, F height, F sun_sine) {
  const Vec3<F> radiance_log2 = look_up(atmosphere.multi_scatter, kMultiScatterColumns,
                                        table_cell(multi_scatter_column(sun_sine), kMultiScatterColumns),
                                        table_cell(sqrt(height * (1.0f / kAtmosphereHeight)), kMultiScatterRows));
  return {exp2(radiance_log2.x), exp2(radiance_log2.y), exp2(radiance_log2.z)};
}

// The height of a ray's lowest point, negative where the earth is in its way.
template <class F>
KERNEL_FN F tangent_height(F height, F sine) {
  const F dip = square(min(sine, 0.0f));
  return height - (height + kEarthRadius) * dip * reciprocal(1.0f + sqrt(max(1.0f - dip, 0.0f)));
}

// The column of an exponential layer along a ray, in metres at sea-level density (Chapman 1931).
template <class F>
KERNEL_FN F slant_column(F height, F sine, float scale_height) {
  const float root = sqrt(0.5f * kEarthRadius / scale_height);
  const F upward = exp(height * (-1.0f / scale_height)) * scaled_erfc(abs(sine) * root);
  // Capped where the earth has long hidden the sun, so that it stays finite.
  const F full_chord = 2.0f * exp(min(tangent_height(height, sine) * (-1.0f / scale_height), 20.0f));
  return select(sine < 0.0f, full_chord - upward, upward) * (1.77245385f * root * scale_height);
}

// `sine` is of the sun's elevation at the point.
template <class F>
KERNEL_FN Vec3<F> sunlight_at(const Atmosphere& atmosphere, F height, F sine) {
  // Ozone is treated as a shell, crossed at the angle that the ray has at its peak.
  constexpr float kOzoneTop = 40e3f, kOzoneThickness = 30e3f;  // m; measured: Hillaire 2020
  constexpr float kMinSineSquared = 0.004f;                    // bounds a grazing ray's path in the shell; taste
  const F radius_ratio = (height + kEarthRadius) * (1.0f / (kEarthRadius + kOzonePeakHeight));
  const F ozone_column = kOzoneHalfWidth *
                         saturate((kOzoneTop - tangent_height(height, sine)) * (1.0f / kOzoneThickness)) *
                         rsqrt(max(1.0f - square(radius_ratio) * (1.0f - square(sine)), kMinSineSquared));
  const Vec3<F> optical_depth = rayleigh_scattering() * slant_column(height, sine, kRayleighScaleHeight) +
                                atmosphere.haze_extinction * slant_column(height, sine, kHazeScaleHeight) +
                                ozone_absorption() * ozone_column;
  // Daylight white balance: white is the sun through a moderate air mass, and not the sun in space.
  constexpr Vec3f kWhiteBalance{0.92f, 1.0f, 1.08f};  // taste
  return exp(optical_depth * -1.0f) * kWhiteBalance;
}

template <class F>
struct AtmosphereRay {
  F height;      // m, at the start
  F sine;        // of the ray's elevation there
  F sun_sine;    // of the sun's elevation there
  F sun_cosine;  // of the angle between the ray and the sun
  F length;      // m
};

// One step of a ray. `air` and `haze` are the fractions of light at the step that each scatters and the start receives.
template <class F>
struct AtmosphereStep {
  F height;
  F sun_sine;
  Vec3<F> air, haze;
};

template <class F>
KERNEL_FN F distance_to_space(F height, F sine) {
  const F along = (height + kEarthRadius) * sine;
  return sqrt(square(along) + (kAtmosphereHeight - height) * (height + (kAtmosphereHeight + 2 * kEarthRadius))) - along;
}

// Calls `visit(AtmosphereStep)` along the ray and returns its transmittance. Steps lengthen away from the start.
template <class F, class Visit>
KERNEL_FN Vec3<F> march(const Atmosphere& atmosphere, const AtmosphereRay<F>& ray, int steps, const Visit& visit) {
  const F radius = ray.height + kEarthRadius;
  Vec3<F> transmittance = grey(F(1.0f));
  F start = 0.0f;
  for (int step = 1; step <= steps; ++step) {
    const float t = to_float(step) / to_float(steps);
    const F end = ray.length * (t * t * t);
    const F middle = 0.5f * (start + end);
    const F radius_squared_change = middle * (middle + 2.0f * radius * ray.sine);
    const F local_radius = sqrt(square(radius) + radius_squared_change);
    const F height = max(ray.height + radius_squared_change * reciprocal(local_radius + radius), 0.0f);

    const Vec3<F> air = rayleigh_scattering() * (exp(height * (-1.0f / kRayleighScaleHeight)) * (end - start));
    const Vec3<F> haze = atmosphere.haze_extinction * (exp(height * (-1.0f / kHazeScaleHeight)) * (end - start));
    const Vec3<F> optical_depth =
        air + haze +
        ozone_absorption() *
            (max(1.0f - abs(height - kOzonePeakHeight) * (1.0f / kOzoneHalfWidth), 0.0f) * (end - start));
    const Vec3<F> step_transmittance = exp(optical_depth * -1.0f);
    // The step's mean transmittance, (1 - e^-d) / d, by its series where that would cancel.
    const auto mean = [](F d, F p) {
      return select(d < 0.02f, 1.0f - 0.5f * d, (1.0f - p) * reciprocal(max(d, 0.02f)));
    };
    const Vec3<F> weight = transmittance * Vec3<F>{mean(optical_depth.x, step_transmittance.x),
                                                   mean(optical_depth.y, step_transmittance.y),
                                                   mean(optical_depth.z, step_transmittance.z)};

    const F sun_sine = (radius * ray.sun_sine + middle * ray.sun_cosine) * reciprocal(local_radius);
    visit(AtmosphereStep<F>{height, clamp(sun_sine, -1.0f, 1.0f), weight * air, weight * haze * kHazeAlbedo});
    transmittance = transmittance * step_transmittance;
    start = end;
  }
  return transmittance;
}

inline constexpr float kSkyEyeHeight = 10.0f;  // m; taste

// The sky from just above the sea, without the sun's disc. `sine` is not negative.
template <class F>
KERNEL_FN Vec3<F> scattered_radiance(const Atmosphere& atmosphere, F sine, float sun_sine, F sun_cosine) {
  const F rayleigh_phase = (1.0f + square(sun_cosine)) * (3.0f / (16 * kPi));
  // Taste: sea salt is coarse, so it has a broad lobe and a narrow one, which is the sun's aureole.
  constexpr float kBroadWeight = 0.96f, kBroadAsymmetry = 0.62f;
  constexpr float kAureoleWeight = 0.04f, kAureoleAsymmetry = 0.92f;
  constexpr int kSteps = 32;  // taste
  const F haze_phase = kBroadWeight * henyey_greenstein(sun_cosine, kBroadAsymmetry) +
                       kAureoleWeight * henyey_greenstein(sun_cosine, kAureoleAsymmetry);
  const AtmosphereRay<F> ray{kSkyEyeHeight, sine, sun_sine, sun_cosine, distance_to_space(F(kSkyEyeHeight), sine)};
  Vec3<F> radiance{};
  march(atmosphere, ray, kSteps, [&](const AtmosphereStep<F>& step) {
    radiance =
        radiance +
        sunlight_at(atmosphere, step.height, step.sun_sine) * (step.air * rayleigh_phase + step.haze * haze_phase) +
        multi_scatter_radiance(atmosphere, step.height, step.sun_sine) * (step.air + step.haze);
  });
  return radiance;
}

}  // namespace spindrift
