#include "host/world/air.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "host/scene/scene.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/atmosphere.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

constexpr float kSeaAlbedo = 0.06f;  // taste

// Single scattering is integrated over the sphere and treated as isotropic from then on. Each further order is then a
// fixed fraction of the last, and they sum as a geometric series (Hillaire 2020, section 5.5).
Vec3f multiple_scattering(const Atmosphere& atmosphere, float height, float sun_sine) {
  constexpr int kRings = 10;
  constexpr int kBearings = 2;  // of a half circle
  constexpr int kMarchSteps = 10;
  const float radius = height + kEarthRadius;
  Vec3f second_order{};
  Vec3f transfer{};
  for (int ring = 0; ring < kRings; ++ring) {
    // Rings are denser near the horizon, where paths are long.
    const float root = (2 * to_float(ring) + 1) / kRings - 1;
    const float sine = root * abs(root);
    const float weight = 2 * abs(root) / (kRings * kBearings);
    const float lowest = tangent_height(height, sine);
    const float length =
        lowest < 0 ? -radius * sine - sqrt(-lowest * (2 * kEarthRadius + lowest)) : distance_to_space(height, sine);
    for (int bearing = 0; bearing < kBearings; ++bearing) {
      const float across = sincos_turns((to_float(bearing) + 0.5f) / (2 * kBearings)).cos;
      const float sun_cosine = sine * sun_sine + across * sqrt((1 - square(sine)) * (1 - square(sun_sine)));
      const Vec3f transmittance =
          march(atmosphere, AtmosphereRay<float>{height, sine, sun_sine, sun_cosine, max(length, 0.0f)}, kMarchSteps,
                [&](const AtmosphereStep<float>& step) {
                  const Vec3f scattered = (step.air + step.haze) * weight;
                  second_order =
                      second_order + scattered * sunlight_at(atmosphere, step.height, step.sun_sine) * (1 / (4 * kPi));
                  transfer = transfer + scattered;
                });
      if (lowest < 0)
        second_order = second_order + transmittance * sunlight_at(atmosphere, 0.0f, sun_sine) *
                                          (max(sun_sine, 0.0f) * kSeaAlbedo / kPi * weight);
    }
  }
  return second_order * Vec3f{1 / (1 - transfer.x), 1 / (1 - transfer.y), 1 / (1 - transfer.z)};
}

// The model's light ends abruptly, 11 degrees into the earth's shadow. Light that was scattered more often lingers.
void prolong_twilight(std::span<Quad<float>> table) {
  constexpr float kOnsetSine = -0.15f;
  constexpr float kStopsPerSine = 85;  // taste: near the rate at which it was fading
  const auto sine_of = [](int column) {
    return sun_sine_of_multi_scatter_column(to_float(column) / (kMultiScatterColumns - 1));
  };
  for (int entry = static_cast<int>(table.size()) - 1; entry >= 0; --entry) {
    const int column = entry % kMultiScatterColumns;
    if (sine_of(column) > kOnsetSine) continue;
    const float fall = kStopsPerSine * (sine_of(column + 1) - sine_of(column));
    for (const auto part : {&Quad<float>::x, &Quad<float>::y, &Quad<float>::z})
      table[entry].*part = max(table[entry].*part, table[entry + 1].*part - fall);
  }
}

}  // namespace

// Measured: twice the cross-section of the drops of Marshall and Palmer 1948.
double rain_extinction(double rate) { return 3.65e-4 * std::pow(rate, 0.63); }

Air make_air(const SceneDescription::Sky& sky) {
  constexpr double kKoschmieder = 3.912;         // extinction times visibility; measured: Koschmieder's law
  constexpr Vec3f kHazeTint{0.86f, 1.0f, 1.2f};  // taste: marine aerosol is coarse, and so nearly grey
  const float green = max(static_cast<float>(kKoschmieder / sky.visibility) - rayleigh_scattering().y, 0.0f);
  // Past this the multiple-scattering approximation fails, so the excess becomes a fog layer.
  constexpr float kMaxHazeExtinction = 1e-3f;  // 1/m; taste
  // So does rain, which is as grey.
  Air air{kHazeTint * min(green, kMaxHazeExtinction),
          max(green - kMaxHazeExtinction, 0.0f) + static_cast<float>(rain_extinction(sky.rain)),
          {}};
  if (sky.type != SkyType::kPhysical) return air;

  air.multi_scatter.resize(std::size_t{kMultiScatterRows} * kMultiScatterColumns);
  tbb::parallel_for(0, kMultiScatterRows * kMultiScatterColumns, [&](int entry) {
    const float height = max(
        square(to_float(entry / kMultiScatterColumns) / (kMultiScatterRows - 1)) * kAtmosphereHeight, kSkyEyeHeight);
    const float sun_sine = min(
        sun_sine_of_multi_scatter_column(to_float(entry % kMultiScatterColumns) / (kMultiScatterColumns - 1)), 1.0f);
    const Vec3f radiance = multiple_scattering({air.haze_extinction, nullptr}, height, sun_sine) + grey(1e-12f);
    air.multi_scatter[entry] = {log2(radiance.x), log2(radiance.y), log2(radiance.z), 0};
  });
  prolong_twilight(air.multi_scatter);
  return air;
}

Vec3f extinction_below(const Air& air, double height) {
  const auto mean_density = [&](double scale_height) {
    const double relative_height = std::max(height, 1.0) / scale_height;
    return static_cast<float>(-std::expm1(-relative_height) / relative_height);
  };
  return rayleigh_scattering() * mean_density(kRayleighScaleHeight) +
         air.haze_extinction * mean_density(kHazeScaleHeight) + grey(air.fog_extinction * mean_density(kFogHeight));
}

}  // namespace spindrift
