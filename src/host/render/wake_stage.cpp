#include "host/render/wake_stage.h"

#include <bit>

namespace spindrift {

WakeStage::WakeStage(Device& device, const Sea& sea, bool is_rate)
    : device_(device),
      sea_(sea),
      is_rate_(is_rate),
      patches_(device),
      placed_(device),
      disturbances_(device),
      strokes_(device),
      fields_(device),
      texels_(device) {
  const int size = sea.wakes.map_size();
  if (sea.wakes.count() == 0) return;
  const int level_count = std::countr_zero(static_cast<unsigned>(size)) - 2;
  fields_.resize(static_cast<std::size_t>(sea.wakes.count()) * modes_per_field(size));
  texels_.fill_with_zeros(static_cast<std::size_t>(sea.wakes.count()) * level_offset(size, level_count));
  maps_ = {texels_.data(), size, level_count, 0};
}

std::size_t WakeStage::bytes_needed(const Wakes& wakes) {
  return std::size_t{17} * wakes.count() * square(wakes.map_size());
}

void WakeStage::go_to(double time) {
  now_ = sea_.wakes.at(time);
  maps_.layer_count = static_cast<int>(now_.patches.size());
  if (maps_.layer_count == 0) return;
  const auto gravity = static_cast<float>(sea_.wakes.gravity());
  for (WakePatch& patch : now_.patches) {
    // The frequency of waves about six texels long.
    if (is_rate_) patch.height_range *= sqrt(gravity * to_float(maps_.size) / patch.tile);
  }
  patches_.send(now_.patches);
  disturbances_.send(now_.disturbances);
  strokes_.send(now_.strokes);
  const WakeJob job{patches_.data(), disturbances_.data(), strokes_.data(), maps_, fields_.data()};
  device_.run(EvolveWakes{job, gravity, static_cast<float>(sea_.depth.value_or(0)), is_rate_});
  // One at a time: their number changes, and each number would need a plan of its own.
  for (int layer = 0; layer < maps_.layer_count; ++layer)
    device_.inverse_fft(row_of(fields_.data(), layer, modes_per_field(maps_.size)), maps_.size, 1);
  device_.run(PackWakes{job});
  for (int level = 1; level < maps_.level_count; ++level) device_.run(ReduceNoiseMaps{maps_, level});
}

WakeField WakeStage::field_around(const Vec2d& anchor) {
  if (maps_.layer_count == 0) return {};
  for (int i = 0; i < maps_.layer_count; ++i) now_.patches[i].centre = convert<float>(now_.centres[i] - anchor);
  placed_.send(now_.patches);
  return {maps_, placed_.data()};
}

}  // namespace spindrift
