#include "host/world/spray_sources.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "host/base/angles.h"
#include "host/coast/coast.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/sea/trochoids.h"
#include "host/sea/whitecaps.h"
#include "host/waves/focused_waves.h"
#include "host/world/world.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/spray_light.h"

namespace spindrift {
namespace {

// Crests begin to tear at 9 m/s, but the drops are too few to see until the wind is a little stronger.
constexpr double kSpumeWind = 10.5;  // m/s; taste

// It is 1 at force 8, where the edges of crests break into spindrift. Past that the wind spreads it thinner, while far
// more crests break.
float spume_of(double wind) {
  constexpr double kGale = 19;  // m/s
  return static_cast<float>(std::clamp((wind - kSpumeWind) / (kGale - kSpumeWind), 0.0, 1.0) /
                            std::max(wind / kGale, 1.0));
}

// Fitted: to the Beaufort scale, with a visibility near the water of 3 km at force 10, and of 400 m at force 12.
SprayHaze haze_of(const SceneDescription& scene, double height_deviation) {
  constexpr double kOnset = 21, kCoefficient = 4.5e-5, kMostExtinction = 0.05;
  constexpr double kLeastHeight = 6, kPerDeviation = 2.5;  // m; taste
  return {static_cast<float>(std::min(
              kCoefficient * square(std::max(scene.wind.speed - kOnset, 0.0)) * scene.spray.amount, kMostExtinction)),
          static_cast<float>(kLeastHeight + kPerDeviation * height_deviation)};
}

// The root of height over length, for the mean period.
float steepness_of(const ShoreWaves& coast, double gravity) {
  double power = 1e-30;
  double period = 1e-30;
  for (const Trochoid& wave : coast.waves) {
    power += square(wave.amplitude);
    period += square(wave.amplitude) * wave.period;
  }
  return static_cast<float>(std::sqrt(std::sqrt(8 * power) * kTurn / (gravity * square(period / power))));
}

}  // namespace

float SpraySources::highest_heap() const {
  return std::max({breakers.whitecap_height, surf_height, wash_height, hero_height});
}

float SpraySources::lowest_heap() const {
  float lowest = highest_heap();
  for (const float heap : {breakers.whitecap_height, surf_height, wash_height, hero_height})
    lowest = heap > 0 ? min(lowest, heap) : lowest;
  return lowest;
}

bool crests_may_throw_spray(const SceneDescription& scene) {
  return scene.has_white_water() && scene.foam.amount > 0 &&
         (scene.wind.speed > kSpumeWind || scene.has_slopes() ||
          std::ranges::any_of(scene.focused_waves, &FocusedWave::breaks));
}

Vec3f wind_on_spray(const Sea& sea, double start, double end) {
  constexpr double kOfTenMetreWind = 0.6;  // measured: the logarithmic profile, a few decimetres over a rough sea
  const Vec2f wind = convert<float>(sea.wind_track.mean_velocity(start, end) * kOfTenMetreWind);
  return {wind.x, 0, wind.y};
}

SpraySources::SpraySources(const World& world) : breakers{}, spume(0), surf_height(0), wash_height(0), haze{} {
  const SceneDescription& scene = world.scene;
  const Whitecaps& whitecaps = *world.whitecaps;
  breakers.gravity = static_cast<float>(scene.sea.gravity);
  if (scene.foam.amount > 0) wash_height = static_cast<float>(world.ocean.wakes->wash_height());
  haze = haze_of(scene, world.ocean.sea->height_deviation);
  if (!whitecaps.layers.empty() && scene.wind.speed > SceneDescription::kWhiteWaterWind) {
    constexpr double kHeapPerLength = 0.04;  // of the breaking waves; taste
    constexpr float kFullWind = 10;          // m/s; taste
    const Vec2d& velocity = whitecaps.crest_velocity;
    breakers.whitecap_velocity = convert<float>(velocity);
    breakers.whitecap_height =
        static_cast<float>(std::min(kHeapPerLength * kTurn * dot(velocity, velocity) / scene.sea.gravity,
                                    world.ocean.sea->height_deviation)) *
        min(static_cast<float>(scene.wind.speed - SceneDescription::kWhiteWaterWind) /
                (kFullWind - SceneDescription::kWhiteWaterWind),
            1.0f);
    spume = breakers.whitecap_height > 0 ? spume_of(scene.wind.speed) : 0;
  }
  if (scene.foam.amount == 0) return;
  if (const auto& coast = world.ocean.coast; coast && !coast->waves.empty()) {
    constexpr float kDepthPerAmplitude = 2.5f;  // of the highest wave that can stand; taste
    const ShoreWaves shore = coast->waves_in(*world.ocean.sea);
    breakers.surf_depth = kDepthPerAmplitude * shore.constants.max_amplitude;
    breakers.surf_steepness = steepness_of(shore, scene.sea.gravity);
    surf_height = 0.4f * shore.constants.max_amplitude;
  }
  for (std::size_t i = 0; i < scene.focused_waves.size(); ++i) {
    const WaveGroup& group = world.ocean.focused->groups[i];
    if (group.heap_height == 0) continue;
    hero_height = max(hero_height, static_cast<float>(group.heap_height));
    hero_crest = max(hero_crest, static_cast<float>(scene.focused_waves[i].crest));
    hero_speed = max(hero_speed, static_cast<float>(group.crest_speed()));
  }
}

}  // namespace spindrift
