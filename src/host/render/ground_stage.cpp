#include "host/render/ground_stage.h"

#include "host/angles.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/noise/texture_map.h"
#include "host/render/water.h"
#include "host/sea/random.h"

namespace spindrift {
namespace {

// Past the last, the sun's size and scattering have blurred them away.
constexpr std::array<float, kCausticLayers + 2> kCausticDepths{0, 0.8f, 2.2f, 6, 14, 45};

struct Lens {
  int cascade, level;
};

// Waves about a tenth as long as the depth come to a focus there. Shorter ones have crossed and only blur.
Lens lens_for(const Sea& sea, double depth) {
  const double shortest = depth / 13;
  int cascade = static_cast<int>(sea.cascades.size()) - 1;
  while (cascade > 0 && kTurn / sea.cascades[cascade].band.lowest < 1.5 * shortest) --cascade;
  const double texel = sea.cascades[cascade].band.tile / sea.resolution;
  const auto level = static_cast<int>(std::lround(std::log2(shortest / (3.5 * texel))));
  return {cascade, std::clamp(level, 0, std::max(static_cast<int>(sea.cascades[cascade].kept_slopes.size()) - 1, 0))};
}

}  // namespace

GroundStage::GroundStage(Device& device, const World& world)
    : device_(device),
      world_(world),
      weather_(device),
      lace_(device),
      drape_(device),
      counts_(device),
      caustic_maps_(device) {
  if (!world.scene.seabed) return;
  weather_.assign(weather_map());
  lace_.assign(lace_map());
  if (world.scene.seabed->texture)
    drape_.assign(texture_map(world.scene.seabed->texture.get(), nullptr, kDrapeSize, kDrapeLevels));
}

GroundCover GroundStage::cover_around(const Vec2d& anchor) const {
  const SeabedSettings& seabed = *world_.scene.seabed;
  const Coast& coast = *world_.sea.coast;
  GroundCover cover{weather_.data(),
                    lace_.data(),
                    drape_.data(),
                    {},
                    {},
                    convert<float>(seabed.color),
                    seabed.growth > 0 ? -normal_quantile(0.98 * seabed.growth) : 100,
                    0.7f + 2 * coast.constants.swash};
  const auto lay = [&](GroundCover::Pattern pattern, const Vec2d& from, double bearing, const Vec2d& periods) {
    cover.frames[pattern] = pattern_frame(from, bearing, periods);
    cover.period_octaves[pattern] = static_cast<float>(std::log2(periods.x));
  };
  lay(GroundCover::kBroad, anchor, 17, {710, 710});
  lay(GroundCover::kPatches, anchor, 58, {43, 43});
  lay(GroundCover::kLumps, anchor, 131, {97, 97});
  lay(GroundCover::kGrain, anchor, 80, {3.1, 3.1});
  lay(GroundCover::kRipples, anchor, coast.terrain.beach() ? coast.terrain.beach()->facing : world_.scene.wind.from,
      {0.33, 0.33});
  lay(GroundCover::kDrape, anchor - seabed.texture_centre + seabed.texture_size * (0.5 - 0.5 / kDrapeSize), 90,
      seabed.texture_size);
  return cover;
}

Caustics GroundStage::focus(const WaveField& waves, const Vec3f& sun, bool wants_shafts, double time) {
  const Sea& sea = world_.sea;
  Caustics caustics{{}, world_.scene.seabed ? static_cast<float>(world_.scene.seabed->caustics) : 1};
  const HeightRange heights = sea.coast ? sea.coast->terrain.heights() : HeightRange{-1e9, -1e9};
  std::vector<int> wanted;
  for (int i = 0; i < kCausticLayers; ++i) {
    caustics.layers[i].depths = {kCausticDepths[i], kCausticDepths[i + 1], kCausticDepths[i + 2]};
    const bool lights_bed =
        -heights.lowest + sea.highest > kCausticDepths[i] && -heights.highest - sea.highest < kCausticDepths[i + 2];
    if (lights_bed || (wants_shafts && i == kShaftLayer)) wanted.push_back(i);
  }
  if (wanted.empty() || sea.cascades.empty() || caustics.strength == 0 || sun.y <= 0) return caustics;

  const int count = static_cast<int>(wanted.size());
  counts_.resize(std::size_t{kNoiseMapSize} * kNoiseMapSize * count);
  caustic_maps_.resize(static_cast<std::size_t>(level_offset(kNoiseMapSize, kNoiseMapLevels)) * count);
  const NoiseMaps maps{caustic_maps_.data(), kNoiseMapSize, kNoiseMapLevels, count};
  const std::tuple key{time, sun.x, sun.y, sun.z, wants_shafts};
  const bool is_stale = std::exchange(focused_for_, key) != key;
  if (is_stale) device_.clear(counts_.data(), counts_.bytes());
  for (int slot = 0; slot < count; ++slot) {
    CausticLayer& layer = caustics.layers[wanted[slot]];
    const Lens lens = lens_for(sea, layer.depths.y);
    layer.map = maps.layer(slot);
    layer.cascade = lens.cascade;
    if (!is_stale) continue;
    device_.run(FocusLight{waves.maps.cascades[lens.cascade], sea.resolution, lens.level, sun,
                           layer.depths.y * waves.placements[lens.cascade].tiles_per_metre,
                           row_of(counts_.data(), slot, square(kNoiseMapSize))});
  }
  if (!is_stale) return caustics;
  device_.run(PackCaustics{counts_.data(), maps});
  for (int level = 1; level < kNoiseMapLevels; ++level) device_.run(ReduceNoiseMaps{maps, level});
  return caustics;
}

LitGround GroundStage::light(const WaveField& waves, const Lighting& lighting, const Camera& camera, double time) {
  const Sky& sky = lighting.sky;
  const Vec3f& skylight = lighting.daylight.sky_irradiance;
  return {world_.scene.seabed ? cover_around(camera.anchor) : GroundCover{},
          focus(waves, sky.sun_direction, camera.waterline.is_wet, time),
          optics_of(world_.scene.water, sky.sun_direction, sky.sun_irradiance, skylight),
          sky.sun_direction,
          sky.sun_irradiance,
          skylight};
}

}  // namespace spindrift
