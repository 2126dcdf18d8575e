#include "host/stages/rain_stage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/stages/cloud_layers.h"
#include "host/world/air.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/sea/rain_rings.h"
#include "kernels/spray/emit_rain.h"
#include "kernels/spray/rain_veils.h"
#include "kernels/spray/sprite.h"

namespace spindrift {
namespace {

constexpr double kDropSpeed = 7;      // m/s; measured: of drops 2 mm wide (Gunn and Kinzer 1949)
constexpr double kWindOnDrops = 0.8;  // of that at 10 m; taste

// The drops' cross-section, as a share of that in a downpour.
double share_of_downpour(double rate) {
  constexpr double kDownpour = 60;  // mm/h; taste
  return rain_extinction(rate) / rain_extinction(kDownpour);
}

int wrapped_int(double value) { return static_cast<int>(static_cast<std::int64_t>(value)); }

RainRings rings_of(const FrameState& frame) {
  constexpr double kDownpourVariance = 0.009;  // taste
  const Sea& sea = *frame.world.ocean.sea;
  const double share = share_of_downpour(frame.world.scene.sky.rain);
  const double count = std::max(std::round(sea.repeat_period / RainRings::kLife), 1.0);
  const double lives = sea.clock(frame.instant.time) / sea.repeat_period * count;
  const Vec2d cells = frame.camera.anchor * RainRings::kCellsPerMetre;
  return {static_cast<float>(share),
          static_cast<float>(kDownpourVariance * share),
          {wrapped_int(cells.x), wrapped_int(cells.y)},
          static_cast<int>(std::floor(lives) - count * std::floor(lives / count)),
          static_cast<int>(count),
          static_cast<float>(lives - std::floor(lives))};
}

}  // namespace

MemoryNeed RainStage::memory_needed(const MemoryQuery& job) {
  return {job.scene.has_rain() ? noise_map_bytes() : 0, "set rain.rate to 0"};
}

RainStage::RainStage(Device& device, const Inputs& inputs) : noise_(device) {
  if (inputs.has_rain) noise_.assign(weather_map());
}

void RainStage::run(FrameState& frame) {
  constexpr double kInShafts = 0.6;   // of the rain's even extinction; taste
  constexpr double kMostSlant = 0.9;  // taste
  const SceneDescription& scene = frame.world.scene;
  if (!scene.has_rain()) return;
  frame.sea.rain = rings_of(frame);
  if (!frame.camera.view.projection.is_perspective()) return;
  const Sea& sea = *frame.world.ocean.sea;
  const double time = frame.instant.time;
  const Vec2d slant = sea.wind_track.mean_velocity(time, time) * (-kMostSlant / (scene.wind.speed + 2 * kDropSpeed));
  frame.rain_veils = {noise_.data(),
                      pattern_drift(frame.camera.anchor * (1.0 / RainVeils::kPeriod) + random_place(scene, "rain"),
                                    sea.wind_track.mean_velocity(0, time) * (-1.0 / RainVeils::kPeriod),
                                    sea.clock(time), scene.time.loop),
                      convert<float>(slant), static_cast<float>(kInShafts * rain_extinction(scene.sky.rain))};
}

void emit_rain(Device& device, const FrameState& frame, const SpriteProjector& projector) {
  struct Box {
    double size, nearest;  // m
    int count;
  };
  // Taste. Further off, fewer and larger drops stand for many.
  constexpr std::array kBoxes{Box{7, 1.7, 70'000}, Box{21, 3.2, 260'000}, Box{63, 9.5, 520'000}};
  constexpr double kCrossSection = 1.7e-6;   // m^2 for each metre of the box; taste
  constexpr double kStreakTime = 1.0 / 160;  // s, besides any that the shutter adds; taste
  const SceneDescription& scene = frame.world.scene;
  if (!scene.has_rain() || !frame.camera.view.projection.is_perspective()) return;
  const Sea& sea = *frame.world.ocean.sea;
  const double time = frame.instant.time;
  const Vec2d wind = sea.wind_track.mean_velocity(time, time) * kWindOnDrops;
  const Vec2d mean_wind = sea.wind_track.mean_velocity(0, time) * kWindOnDrops;
  const Vec3d eye = convert<double>(frame.camera.view.eye) + Vec3d{frame.camera.anchor.x, 0, frame.camera.anchor.y};
  const double share = share_of_downpour(scene.sky.rain);
  constexpr double kUnitSpeed = kDropSpeed / (EmitRain::kLeastSpeed + 0.5 * (EmitRain::kSpeeds - 1));
  for (const Box& box : kBoxes) {
    const auto fixed = [&](double metres) { return wrapped_int(std::fmod(metres / box.size, 1) * 0x1p32); };
    // In a loop, two sets of drops take turns, and each starts again while it has none.
    for (int set = 0; set < (sea.loops ? 2 : 1); ++set) {
      const double elapsed =
          sea.loops ? std::remainder(sea.clock(time) + 0.5 * set * sea.repeat_period, sea.repeat_period) : time;
      const double weight = sea.loops ? 1 - 2 * std::abs(elapsed) / sea.repeat_period : 1;
      device.run(EmitRain{box.count,
                          static_cast<float>(box.size),
                          static_cast<float>(box.nearest),
                          {fixed(mean_wind.x * elapsed - eye.x), fixed(-eye.y), fixed(mean_wind.y * elapsed - eye.z)},
                          fixed(-kUnitSpeed * elapsed),
                          static_cast<int>(hash_combine(hash_key(scene.sky_seed, "rain"), box.count + set)),
                          convert<float>(Vec3d{wind.x, 0, wind.y}),
                          static_cast<float>(kUnitSpeed),
                          static_cast<float>(std::min(share, 1.0) * weight),
                          static_cast<float>(kCrossSection * box.size * std::max(share, 1.0)),
                          static_cast<float>(kStreakTime),
                          projector});
    }
  }
}

}  // namespace spindrift
