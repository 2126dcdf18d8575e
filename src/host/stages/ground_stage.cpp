#include "host/stages/ground_stage.h"

#include <cmath>
#include <cstddef>

#include "host/coast/coast.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/io/image.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/noise/random.h"
#include "host/noise/texture_map.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/coast/ground_material.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"

namespace spindrift {

MemoryNeed GroundStage::memory_needed(const MemoryQuery& job) {
  if (!job.scene.seabed) return {0, {}};
  const std::size_t texture = job.scene.seabed->texture ? level_offset(kDrapeSize, kDrapeLevels) * sizeof(Texel) : 0;
  return {2 * noise_map_bytes() + texture, "remove the seabed"};
}

GroundStage::GroundStage(Device& device, const Inputs& inputs) : device_(device) {
  if (!inputs.has_seabed) return;
  weather_.assign(weather_map());
  lace_.assign(lace_map());
  if (inputs.texture) {
    const Image picture = inputs.texture->resized(kDrapeSize, kDrapeSize);
    drape_.assign(texture_map(kDrapeSize, kDrapeLevels, [&](int texel) {
      const Vec3f colour = picture.linear(texel);
      return Channels<float>{colour.x, colour.y, colour.z, 1, 1};
    }));
  }
}

GroundCover GroundStage::cover_around(const World& world, const Vec2d& anchor) const {
  constexpr double kMostOvergrown = 0.98;   // of the ground; taste
  constexpr float kNeverReached = 100;      // deviations
  constexpr float kLeastBareHeight = 0.7f;  // m above the sea, with no swash; taste
  const SeabedSettings& seabed = *world.scene.seabed;
  const Coast& coast = *world.ocean.coast;
  GroundCover cover{weather_.data(),
                    lace_.data(),
                    drape_.data(),
                    {},
                    {},
                    convert<float>(seabed.color),
                    seabed.growth > 0 ? -normal_quantile(kMostOvergrown * seabed.growth) : kNeverReached,
                    kLeastBareHeight + 2 * coast.constants.swash};
  const auto lay = [&](GroundCover::Pattern pattern, const Vec2d& from, double bearing, const Vec2d& periods) {
    cover.frames[pattern] = pattern_frame(from, bearing, periods);
    cover.periods_log2[pattern] = static_cast<float>(std::log2(periods.x));
  };
  // Taste: each pattern's bearing in degrees, and its periods in metres.
  lay(GroundCover::kBroad, anchor, 17, {710, 710});
  lay(GroundCover::kPatches, anchor, 58, {43, 43});
  lay(GroundCover::kLumps, anchor, 131, {97, 97});
  lay(GroundCover::kGrain, anchor, 80, {3.1, 3.1});
  lay(GroundCover::kRipples, anchor,
      coast.terrain.beach() ? coast.terrain.beach()->facing : world.ocean.sea->wind_track.axis(), {0.3, 0.3});
  lay(GroundCover::kDrape, anchor - seabed.texture_centre + seabed.texture_size * (0.5 - 0.5 / kDrapeSize), 90,
      seabed.texture_size);
  return cover;
}

void GroundStage::run(FrameState& frame) {
  if (frame.world.scene.seabed) frame.ground_cover = cover_around(frame.world, frame.camera.anchor);
}

}  // namespace spindrift
