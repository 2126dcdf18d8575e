#include "host/render/air.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace spindrift {
namespace {

constexpr float kSeaAlbedo = 0.06f;

// Light scattered once is gathered from all round a point, and taken to scatter evenly from there on: each further
// bounce is then the same share of the one before, and the series has a sum (Hillaire 2020, section 5.5).
Vec3f multiple_scattering(const Atmosphere& atmosphere, float height, float sun_sine) {
  constexpr int kRings = 10;
  constexpr int kBearings = 2;  // of a half circle
  const float radius = height + kEarthRadius;
  Vec3f first_bounce{};
  Vec3f returned{};
  for (int ring = 0; ring < kRings; ++ring) {
    // Rings crowd at the horizon, where paths are long.
    const float root = (2 * to_float(ring) + 1) / kRings - 1;
    const float sine = root * abs(root);
    const float weight = 2 * abs(root) / (kRings * kBearings);
    const float lowest = lowest_height(height, sine);
    const float length =
        lowest < 0 ? -radius * sine - sqrt(-lowest * (2 * kEarthRadius + lowest)) : distance_to_space(height, sine);
    for (int bearing = 0; bearing < kBearings; ++bearing) {
      const float across = sincos_turns((to_float(bearing) + 0.5f) / (2 * kBearings)).cos;
      const float sun_cosine = sine * sun_sine + across * sqrt((1 - square(sine)) * (1 - square(sun_sine)));
      const Vec3f passed =
          march(atmosphere, AirRay<float>{height, sine, sun_sine, sun_cosine, max(length, 0.0f)}, 10,
                [&](const AirStep<float>& step) {
                  const Vec3f scattered = (step.air + step.haze) * weight;
                  first_bounce =
                      first_bounce + scattered * sunlight_at(atmosphere, step.height, step.sun_sine) * (1 / (4 * kPi));
                  returned = returned + scattered;
                });
      if (lowest < 0)
        first_bounce = first_bounce + passed * sunlight_at(atmosphere, 0.0f, sun_sine) *
                                          (max(sun_sine, 0.0f) * kSeaAlbedo / kPi * weight);
    }
  }
  return first_bounce * Vec3f{1 / (1 - returned.x), 1 / (1 - returned.y), 1 / (1 - returned.z)};
}

}  // namespace

Air make_air(const Scene::Sky& sky) {
  // Koschmieder's law gives the extinction of green light. Sea haze is coarse, and so nearly grey.
  const float green = max(static_cast<float>(3.912 / sky.visibility) - air_scattering().y, 0.0f);
  // Past this the sum over bounces no longer holds, and the rest is a bank of fog.
  constexpr float kThickestHaze = 1e-3f;
  Air air{Vec3f{0.92f, 1.0f, 1.12f} * min(green, kThickestHaze), max(green - kThickestHaze, 0.0f), {}};
  if (sky.type != SkyType::kPhysical) return air;

  air.ambient.resize(std::size_t{kAmbientRows} * kAmbientColumns);
  tbb::parallel_for(0, kAmbientRows * kAmbientColumns, [&](int entry) {
    const float height =
        max(square(to_float(entry / kAmbientColumns) / (kAmbientRows - 1)) * kAtmosphereHeight, kSkyEyeHeight);
    const float sun_sine =
        min(sun_sine_of_ambient_column(to_float(entry % kAmbientColumns) / (kAmbientColumns - 1)), 1.0f);
    const Vec3f radiance = multiple_scattering({air.haze_extinction, nullptr}, height, sun_sine) + grey(1e-12f);
    air.ambient[entry] = {log2(radiance.x), log2(radiance.y), log2(radiance.z), 0};
  });
  return air;
}

Vec3f extinction_below(const Air& air, double height) {
  const auto mean_density = [&](double scale_height) {
    const double scales = std::max(height, 1.0) / scale_height;
    return static_cast<float>(-std::expm1(-scales) / scales);
  };
  return air_scattering() * mean_density(kAirScaleHeight) + air.haze_extinction * mean_density(kHazeScaleHeight) +
         grey(air.fog_extinction * mean_density(kFogHeight));
}

}  // namespace spindrift
