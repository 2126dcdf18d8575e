#include "host/simulation/wave_history.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "host/coast/coast.h"
#include "host/scene/scene.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/sea/trochoids.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/compression_simulation.h"
#include "host/waves/focused_waves.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/device.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/gerstner.h"

namespace spindrift {

WaveHistory::WaveHistory(Device& device, std::shared_ptr<const Sea> sea, std::shared_ptr<const Whitecaps> whitecaps,
                         std::shared_ptr<const FocusedWaves> focused)
    : sea_(std::move(sea)),
      whitecaps_(std::move(whitecaps)),
      focused_(std::move(focused)),
      waves_(device, {sea_, nullptr}) {
  if (whitecaps_ && may_break(*whitecaps_)) compression_.emplace(device, whitecaps_, sea_->repeat_period, 1);
  for (int i = 0; i < kSlots; ++i) {
    Slot& slot = slots_.emplace_back(device);
    slot.shapes.fill_with_zeros(waves_.texels().size());
    if (focused_) slot.focused.reserve(*focused_);
    if (compression_) slot.breaking.fill_with_zeros(compression_->map_pairs());
  }
}

std::size_t WaveHistory::bytes_needed(const SceneDescription& scene, std::size_t cascade_count, bool has_whitecaps) {
  const int resolution = std::min(scene.sea.resolution, kResolution);
  const std::size_t breaking = has_whitecaps ? cascade_count : 0;
  const std::size_t slot = cascade_count * level_offset(resolution, log2_of(resolution)) * sizeof(Texel) +
                           CompressionSimulation::map_bytes(scene, resolution, breaking);
  return WaveSimulation::bytes_needed(scene, resolution, cascade_count) - coast_bytes(scene) +
         CompressionSimulation::bytes_needed(scene, resolution, breaking, 1) + kSlots * slot;
}

void WaveHistory::look_from(const Vec2d& anchor, double time, const WaveField& waves, const FoamField& foam) {
  anchor_ = anchor;
  present_ = {waves_.field_around(anchor, time), foam};
  present_.waves.coast = waves.coast;
  present_.waves.gusts = waves.gusts;
}

WaveHistory::Past WaveHistory::at(long index, double time) {
  Slot& slot = slots_[(index % kSlots + kSlots) % kSlots];
  if (std::exchange(slot.time, time) != time) {
    waves_.keep_maps_in(slot.shapes.data());
    waves_.go_to(time);
    slot.maps = waves_.maps();
    slot.sea = waves_.sea_at_time(time);
    if (compression_) {
      slot.whitecaps = whitecaps_at(whitecaps_, time);
      compression_->fill_slot(0, time, slot.whitecaps);
      compression_->find_breaking({}, slot.breaking.data());
    }
  }
  Past past = present_;
  past.waves.maps = slot.maps;
  past.foam.first_map.pairs = slot.breaking.data();
  if (compression_) set_whitecaps(*slot.whitecaps, past.foam);
  if (focused_) past.waves.focused = slot.focused.send(focused_->around(anchor_, time, false));
  std::vector<GerstnerWave> waves(sea_->trochoids.size());
  std::ranges::transform(sea_->trochoids, waves.begin(),
                         [&](const Trochoid& wave) { return wave.at(anchor_, sea_->clock(time)); });
  slot.gerstner_waves.send(waves);
  past.waves.gerstner_waves = slot.gerstner_waves.data();
  return past;
}

}  // namespace spindrift
