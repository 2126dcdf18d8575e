#include "host/world/water.h"

#include <algorithm>
#include <cmath>

#include "host/scene/scene.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/fresnel.h"
#include "kernels/shading/water_optics.h"

namespace spindrift {
namespace {

// Taste: the fractions of all scattering that go backward, and that deflect a ray enough to blur an image.
constexpr double kBackscatterFraction = 0.03;
constexpr double kWideScatterFraction = 0.2;

template <class Channel>
Vec3f per_water_channel(const SceneDescription::Water& water, const Channel& channel) {
  return convert<float>(Vec3d{channel(water.absorption.x, water.scattering.x),
                              channel(water.absorption.y, water.scattering.y),
                              channel(water.absorption.z, water.scattering.z)});
}

// Remote-sensing reflectance in 1/sr (Gordon et al. 1988; Lee, Carder and Arnone 2002).
double deep_reflectance(double absorption, double scattering) {
  const double ratio = kBackscatterFraction * scattering / (absorption + kBackscatterFraction * scattering + 1e-9);
  const double subsurface = ratio * (0.089 + 0.125 * ratio);
  return 0.52 * subsurface / (1 - 1.7 * subsurface);
}

Vec3f extinction_with(const SceneDescription::Water& water, double scatter_fraction) {
  return per_water_channel(water, [&](double a, double b) { return a + scatter_fraction * b; });
}

double attenuation_distance(const Vec3f& extinction, double optical_depth) {
  constexpr double kMinDistance = 1.0;     // m; taste
  constexpr double kMaxDistance = 3000.0;  // m; taste
  return std::clamp(optical_depth / std::max<double>(std::min({extinction.x, extinction.y, extinction.z}), 1e-6),
                    kMinDistance, kMaxDistance);
}

}  // namespace

WaterColours water_colours(const SceneDescription::Water& water) {
  // Taste: bubbles are white, and seen through a few metres of water.
  constexpr double kBubbleReflectance = 0.042;  // 1/sr
  constexpr double kBubblePath = 3;             // m
  constexpr double kFoamPath = 1.8;             // m of water that light crosses within foam; taste
  // Taste: sunlight that scatters within a back-lit crest.
  constexpr double kCrestGlow = 0.011;     // 1/sr
  constexpr int kCrestScatteringPath = 4;  // m
  constexpr int kCrestAbsorptionPath = 7;  // m
  return {
      per_water_channel(water, deep_reflectance),
      per_water_channel(water, [](double a, double /*b*/) { return kBubbleReflectance * std::exp(-kBubblePath * a); }),
      per_water_channel(water,
                        [](double a, double b) {
                          return -kCrestGlow * std::expm1(-kCrestScatteringPath * b) *
                                 std::exp(-kCrestAbsorptionPath * a);
                        }),
      per_water_channel(water, [](double a, double /*b*/) { return std::exp(-kFoamPath * std::min(a, 1.0)); })};
}

WaterOptics water_optics(const SceneDescription::Water& water, const Vec3f& sun_direction, const Vec3f& sun_irradiance,
                         const Vec3f& sky_irradiance) {
  constexpr float kSkyTransmittance = 0.934f;  // measured: Fresnel's equations, for a flat surface under a uniform sky
  const Vec3f sun{sun_direction.x, max(sun_direction.y, 0.0f), sun_direction.z};
  const Vec3f sunlight = sun_irradiance * (sun.y * (1 - fresnel(sun.y)));
  const Vec3f skylight = sky_irradiance * kSkyTransmittance;
  return {extinction_with(water, kWideScatterFraction),
          extinction_with(water, kBackscatterFraction),
          convert<float>(water.scattering * kWideScatterFraction),
          normalized(refract_down(sun, Vec3f{0, 1, 0})),
          sunlight,
          skylight,
          (sunlight + skylight) * water_colours(water).deep * square(kWaterIor)};
}

double underwater_visibility(const SceneDescription::Water& water) {
  constexpr int kOpticalDepth = 8;  // taste
  return attenuation_distance(extinction_with(water, kWideScatterFraction), kOpticalDepth);
}

double visible_depth(const SceneDescription::Water& water) {
  constexpr int kOpticalDepth = 5;  // one way; taste
  return attenuation_distance(extinction_with(water, kBackscatterFraction), kOpticalDepth);
}

}  // namespace spindrift
