#include "host/stages/cloud_layers.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "host/frame/frame_state.h"
#include "host/noise/patterns.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/world/daylight.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

Vec2d random_place(const SceneDescription& scene, std::string_view purpose) {
  const std::uint64_t bits = hash_key(scene.sky_seed, purpose);
  return {open_unit_interval(bits), open_unit_interval(bits >> 32)};
}

CloudLayer low_clouds(const FrameState& frame, TexelPair* map, const Pair<int>* noise_volume, float base) {
  const SceneDescription& scene = frame.world.scene;
  if (scene.sky.clouds == 0) return {};
  constexpr double kWindAloft = 1.4;  // times that at 10 m; taste
  // Taste: cumulus grows with its cover, and flattens as it merges into a deck. In metres.
  constexpr float kLeastThickness = 1100, kDeckThickness = 1000, kGrownCover = 0.3f;
  constexpr float kOverhang = 0.15f;  // of the threshold, for billows that reach past it; fitted: to the cover drawn
  const Sea& sea = *frame.world.ocean.sea;
  const Vec2d start = frame.camera.anchor * (1.0 / kWeatherPeriod) + random_place(scene, "clouds");
  const Vec2d rate = sea.wind_track.mean_velocity(0, frame.instant.time) * (-kWindAloft / kWeatherPeriod);
  const float overcast = overcast_of(scene.sky.clouds);
  const float growth = min(static_cast<float>(scene.sky.clouds) / kGrownCover, 1.0f);
  return {map,
          noise_volume,
          pattern_drift(start, rate, sea.clock(frame.instant.time), scene.time.loop),
          base,
          mix(mix(kLeastThickness, CloudLayer::kMostThickness, growth), kDeckThickness, overcast),
          -normal_quantile(std::min(scene.sky.clouds, 0.9999)) + kOverhang * (1 - 2 * overcast),
          overcast,
          scene.sky_tracks && !scene.sky_tracks->clouds.is_constant()};
}

HighClouds high_clouds(const FrameState& frame, TexelPair* map, float base, const Vec3f& irradiance) {
  const SceneDescription& scene = frame.world.scene;
  if (scene.sky.high_clouds == 0) return {};
  // Taste: the wind aloft is stronger, and has turned by some angle.
  constexpr double kWindAloft = 2.5, kLeastVeer = 30, kVeerRange = 70;  // degrees
  constexpr float kAboveBase = 3200;                                    // m; taste
  const Sea& sea = *frame.world.ocean.sea;
  const double bearing = sea.wind_track.axis() + kLeastVeer + kVeerRange * random_place(scene, "veer").x;
  // Two independent sheets, which together cover the share asked for.
  const double cover = 1 - std::sqrt(1 - std::min(scene.sky.high_clouds, 0.9999));
  return {map,
          pattern_frame(frame.camera.anchor, bearing, {kHighCloudPeriod, kHighCloudPeriod}),
          pattern_drift(random_place(scene, "high clouds"),
                        sea.wind_track.mean(0, frame.instant.time) * (kWindAloft / kHighCloudPeriod),
                        sea.clock(frame.instant.time), scene.time.loop),
          base + kAboveBase,
          -normal_quantile(cover),
          frame.world.sky.air->haze_extinction,
          irradiance};
}

}  // namespace spindrift
