#include "host/simulation/foam_simulation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/scene/scene.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/compression_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

FoamSimulation::Inputs::Inputs(const World& world)
    : sea(world.ocean.sea),
      whitecaps(world.whitecaps),
      amount(world.scene.foam.amount),
      has_surf_or_hulls(!world.scene.objects.empty() || (world.ocean.coast && !world.ocean.coast->waves.empty())) {}

FoamSimulation::FoamSimulation(Device& device, Inputs inputs)
    : inputs_(std::move(inputs)), texels_(device), lace_(device), held_(inputs_.whitecaps->lattice_slots) {
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  if (!whitecaps.layers.empty() || inputs_.has_surf_or_hulls) lace_.assign(lace_map());
  if (whitecaps.layers.empty()) return;
  compression_.emplace(device, inputs_.whitecaps, sea_.repeat_period, whitecaps.lattice_slots + 1);
  texels_.fill_with_zeros(compression_->map_pairs());
}

std::size_t FoamSimulation::bytes_needed(const SceneDescription& scene, std::size_t cascade_count) {
  const Whitecaps plan = plan_whitecaps(scene);
  const std::size_t layers = plan.size == 0 ? 0 : std::min<std::size_t>(cascade_count, kMaxFoamLayers);
  const bool has_lace = plan.size > 0 || !scene.objects.empty() || scene.seabed;
  return CompressionSimulation::bytes_needed(plan.size, layers, plan.lattice_slots + 1) +
         layers * byte_map_pairs(plan.size) * sizeof(TexelPair) + (has_lace ? noise_map_bytes() : 0);
}

void FoamSimulation::go_to(double time) {
  time_ = time;
  if (!compression_) return;
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  const int slots = whitecaps.lattice_slots;
  const double now = sea_.clock(time);
  std::array<float, kMaxFoamSlots> penalties{};
  const auto latest = static_cast<long>(std::floor(now / whitecaps.step));
  for (long index = latest; index > latest - slots; --index) {
    const auto slot = static_cast<int>((index % slots + slots) % slots);
    const double then = static_cast<double>(index) * whitecaps.step;
    if (std::exchange(held_[slot], index) != index) compression_->fill_slot(slot, then);
    penalties[slot] = whitecaps.age_penalty(now - then);
  }
  compression_->fill_slot(slots, now);
  compression_->find_breaking(penalties, texels_.data());
}

FoamField FoamSimulation::field_around(const Vec2d& anchor) const {
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  FoamField field{compression_ ? compression_->first_map(texels_.data()) : ByteMap{},
                  layer_count(),
                  {},
                  {},
                  whitecaps.gust_weight,
                  whitecaps.threshold,
                  whitecaps.streak_threshold,
                  whitecaps.shortest_breaker,
                  lace_.data(),
                  {},
                  {},
                  static_cast<float>(inputs_.amount)};
  for (int layer = 0; layer < layer_count(); ++layer) {
    field.cascades[layer] = whitecaps.layers[layer].cascade;
    field.weights[layer] = whitecaps.layers[layer].weight;
  }
  // Taste. In metres, along the wind and across it: fine lace, coarse lace, streaks, surf.
  constexpr std::array<Vec2d, 4> kPeriods{{{6.1, 5.3}, {31, 23}, {420, 53}, {270, 150}}};
  constexpr double kFineLaceTurn = 25;      // degrees from the wind; taste
  constexpr double kStreakSharpness = 1.5;  // by which their filter is narrowed; taste
  for (std::size_t i = 0; i < kPeriods.size(); ++i) {
    field.frames[i] = pattern_frame(anchor, sea_.wind.from + (i == 0 ? kFineLaceTurn : 0), kPeriods[i]);
    field.periods_log2[i] = static_cast<float>(std::log2(kPeriods[i].y * (i == 2 ? kStreakSharpness : 1)));
  }
  return field;
}

}  // namespace spindrift
