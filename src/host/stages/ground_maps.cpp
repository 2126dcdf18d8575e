#include "host/stages/ground_maps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/coast/coast.h"
#include "host/coast/terrain.h"
#include "host/frame/frame_state.h"
#include "host/noise/noise_tables.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/world/water.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/caustics.h"
#include "kernels/shading/ground_lighting.h"
#include "kernels/shading/light_shafts.h"
#include "kernels/sky/sky_map.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {
namespace {

// In metres; taste. Past the last, the sun's size and scattering have blurred them away.
constexpr std::array<float, kCausticLayers + 2> kCausticDepths{0, 0.8f, 2.2f, 6, 14, 45};

struct FocusingWaves {
  int cascade, level;
};

// Waves about a tenth as long as the depth come to a focus there. Shorter ones have crossed and only blur.
FocusingWaves waves_that_focus_at(const Sea& sea, double depth) {
  // Taste.
  constexpr double kDepthInWavelengths = 13;
  constexpr double kLeastLongestWave = 1.5;  // of a cascade, in those wavelengths
  constexpr double kTexelsPerWave = 3.5;
  const double shortest = depth / kDepthInWavelengths;
  int cascade = static_cast<int>(sea.cascades.size()) - 1;
  while (cascade > 0 && kTurn / sea.cascades[cascade].band.lowest < kLeastLongestWave * shortest) --cascade;
  const double texel = sea.cascades[cascade].band.tile / sea.resolution;
  const auto level = static_cast<int>(std::lround(std::log2(shortest / (kTexelsPerWave * texel))));
  return {cascade,
          std::clamp(level, 0, std::max(static_cast<int>(sea.cascades[cascade].mip_slope_covariances.size()) - 1, 0))};
}

}  // namespace

std::size_t GroundMaps::bytes_needed(const SceneDescription& scene) {
  const std::size_t per_layer = square(kNoiseMapSize) * sizeof(int) + noise_map_bytes();
  const std::size_t shafts = sizeof(Quad<float>) * kShaftRows * kShaftPlanes;  // should the camera go under
  return (scene.seabed ? kCausticLayers : 1) * per_layer + shafts;
}

Caustics GroundMaps::focus(const FrameState& frame) {
  const World& world = frame.world;
  const Sea& sea = *world.ocean.sea;
  const WaveField& waves = frame.sea.waves;
  const Vec3f& sun = frame.lighting.sky.sun_direction;
  const bool wants_shafts = frame.camera.waterline.is_wet;
  const double highest = world.ocean.displacement_bounds().highest;
  Caustics caustics{{}, world.scene.seabed ? static_cast<float>(world.scene.seabed->caustics) : 1};
  const HeightRange heights = world.ocean.coast ? world.ocean.coast->terrain.heights() : HeightRange{-1e9, -1e9};
  std::vector<int> wanted;
  for (int i = 0; i < kCausticLayers; ++i) {
    caustics.layers[i].depths = {kCausticDepths[i], kCausticDepths[i + 1], kCausticDepths[i + 2]};
    const bool lights_bed =
        -heights.lowest + highest > kCausticDepths[i] && -heights.highest - highest < kCausticDepths[i + 2];
    if (lights_bed || (wants_shafts && i == kShaftLayer)) wanted.push_back(i);
  }
  if (wanted.empty() || sea.cascades.empty() || caustics.strength == 0 || sun.y <= 0) return caustics;

  const int count = static_cast<int>(wanted.size());
  counts_.resize(std::size_t{kNoiseMapSize} * kNoiseMapSize * count);
  // The last level of each stays zero.
  if (const std::size_t pairs = std::size_t{1} * byte_map_pairs(kNoiseMapSize) * count; pairs > caustic_maps_.size())
    caustic_maps_.fill_with_zeros(pairs);
  const ByteMap first_map = noise_map(caustic_maps_.data());
  // From the air, the waves hide the noise of half as many rays.
  const int rays = wants_shafts ? 4 : 2;
  const CausticsKey held = std::exchange(focused_for_, {world.ocean.sea, frame.instant.time, sun, wanted, rays});
  const bool is_stale = held.sea.lock() != world.ocean.sea || held.time != frame.instant.time || held.sun != sun ||
                        held.layers != wanted || held.rays_per_texel != rays;
  SplatCaustics splat{{}, count, rays, sun, counts_.data()};
  for (int slot = 0; slot < count; ++slot) {
    CausticLayer& layer = caustics.layers[wanted[slot]];
    const FocusingWaves source = waves_that_focus_at(sea, layer.depths.y);
    layer.map = first_map.layer(slot).pairs;
    layer.cascade = source.cascade;
    const CascadeMaps& maps = waves.maps.cascades[source.cascade];
    splat.layers[slot] = {maps.detail, maps.detail_step, source.level,
                          layer.depths.y * waves.placements[source.cascade].tiles_per_metre};
  }
  if (!is_stale) return caustics;
  device_.clear(counts_.data(), counts_.bytes());
  device_.run(splat);
  device_.run(PackCaustics{counts_.data(), first_map, count, rays});
  for (int level = 1; level < first_map.last_level; ++level) device_.run(ReduceByteMaps{first_map, count, true, level});
  return caustics;
}

GroundLighting GroundMaps::light(const FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  const Sky& sky = frame.lighting.sky;
  const Vec3f& skylight = frame.lighting.daylight.sky_irradiance;
  return {frame.ground_cover,
          focus(frame),
          water_optics(scene.water, sky.sun_direction, sky.sun_irradiance, skylight),
          sky.sun_direction,
          sky.sun_irradiance,
          skylight,
          frame.lighting.daylight.cloud_glow};
}

const Quad<float>* GroundMaps::shafts(const FrameState& frame, const GroundLighting& lighting) {
  if (lighting.caustics.layers[kShaftLayer].map == nullptr) return nullptr;
  shafts_.resize(std::size_t{kShaftRows} * kShaftPlanes);
  const Vec3f& eye = frame.camera.view.eye;
  device_.run(TabulateShafts{lighting.caustics, frame.sea.waves,
                             lighting.optics.sun_entry_point(horizontal(eye), -eye.y), shafts_.data()});
  return shafts_.data();
}

}  // namespace spindrift
