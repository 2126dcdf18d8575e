#include "host/simulation/wake_simulation.h"

#include <bit>
#include <cstddef>
#include <utility>

#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/device.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/texel.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/wakes/wake_maps.h"

namespace spindrift {

WakeSimulation::WakeSimulation(Device& device, Inputs inputs, Quantity quantity)
    : device_(device), inputs_(std::move(inputs)), is_rate_(quantity == Quantity::kVelocity) {
  const int size = wakes_.map_size();
  if (wakes_.count() == 0) return;
  const int level_count = std::countr_zero(static_cast<unsigned>(size)) - 2;
  fields_.resize(static_cast<std::size_t>(wakes_.count()) * modes_per_field(size));
  texels_.fill_with_zeros(static_cast<std::size_t>(wakes_.count()) * level_offset(size, level_count));
  maps_ = {texels_.data(), size, level_count, 0};
}

std::size_t WakeSimulation::bytes_needed(const SceneDescription& scene) {
  const Wakes wakes(scene);
  const int size = wakes.map_size();
  return wakes.count() *
         (modes_per_field(size) * sizeof(Pair<float>) + level_offset(size, log2_of(size)) * sizeof(Texel));
}

void WakeSimulation::go_to(double time) {
  time_ = time;
  now_ = wakes_.at(time);
  maps_.layer_count = static_cast<int>(now_.patches.size());
  if (maps_.layer_count == 0) return;
  const auto gravity = static_cast<float>(wakes_.gravity());
  for (WakePatch& patch : now_.patches) {
    // The frequency of waves about six texels long.
    if (is_rate_) patch.height_range *= sqrt(gravity * to_float(maps_.size) / patch.tile);
  }
  patches_.send(now_.patches);
  sources_.send(now_.sources);
  segments_.send(now_.segments);
  const WakeJob job{patches_.data(), sources_.data(), segments_.data(), maps_, fields_.data()};
  device_.run(EvolveWakes{job, gravity, static_cast<float>(inputs_.depth), is_rate_});
  // One at a time: their number changes, and each number would need a plan of its own.
  for (int layer = 0; layer < maps_.layer_count; ++layer)
    device_.inverse_fft(row_of(fields_.data(), layer, modes_per_field(maps_.size)), maps_.size, 1);
  device_.run(PackWakes{job});
  for (int level = 1; level < maps_.level_count; ++level) device_.run(ReduceMapArray{maps_, level});
}

WakeField WakeSimulation::field_around(const Vec2d& anchor) {
  if (maps_.layer_count == 0) return {};
  for (int i = 0; i < maps_.layer_count; ++i) now_.patches[i].centre = convert<float>(now_.centres[i] - anchor);
  placed_.send(now_.patches);
  return {maps_, placed_.data()};
}

}  // namespace spindrift
