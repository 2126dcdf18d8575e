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
#include "host/sea/cascade.h"
#include "host/sea/whitecaps.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

FoamSimulation::Inputs::Inputs(const World& world)
    : sea(world.ocean.sea),
      whitecaps(world.whitecaps),
      amount(world.scene.foam.amount),
      has_surf_or_hulls(!world.scene.objects.empty() || (world.ocean.coast && !world.ocean.coast->waves.empty())) {}

FoamSimulation::FoamSimulation(Device& device, Inputs inputs)
    : device_(device), inputs_(std::move(inputs)), held_(inputs_.whitecaps->lattice_slots) {
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  if (!whitecaps.layers.empty() || (inputs_.has_surf_or_hulls && inputs_.amount > 0)) lace_.assign(lace_map());
  if (whitecaps.layers.empty()) return;
  std::vector<ModeAmplitudes> amplitudes;
  std::vector<ModeNumbers> numbers;
  for (const FoamLayer& layer : whitecaps.layers) {
    amplitudes.insert(amplitudes.end(), layer.amplitudes.begin(), layer.amplitudes.end());
    numbers.insert(numbers.end(), layer.numbers.begin(), layer.numbers.end());
  }
  amplitudes_.assign(amplitudes);
  numbers_.assign(numbers);
  compressions_.resize(amplitudes.size() * (held_.size() + 1));
  layer_count_ = static_cast<int>(whitecaps.layers.size());
  texels_.fill_with_zeros(whitecaps.layers.size() * byte_map_pairs(whitecaps.size));
  first_map_ = {texels_.data(), log2_of(whitecaps.size), log2_of(whitecaps.size) - 1};
}

std::size_t FoamSimulation::bytes_needed(const SceneDescription& scene, std::size_t cascade_count) {
  const Whitecaps plan = plan_whitecaps(scene);
  const std::size_t per_mode =
      sizeof(ModeAmplitudes) + sizeof(ModeNumbers) + (plan.lattice_slots + 1) * sizeof(Pair<float>);
  const std::size_t per_layer =
      plan.size == 0 ? 0 : per_mode * modes_per_field(plan.size) + byte_map_pairs(plan.size) * sizeof(TexelPair);
  const bool has_lace = plan.size > 0 || !scene.objects.empty() || scene.seabed;
  return std::min<std::size_t>(cascade_count, kMaxFoamLayers) * per_layer + (has_lace ? noise_map_bytes() : 0);
}

void FoamSimulation::fill_slot(int slot, double time) {
  Pair<float>* spectra = compressions_.data() + slot * amplitudes_.size();
  device_.run(EvolveCompression{amplitudes_.data(), numbers_.data(), spectra, first_map_.size(), layer_count_,
                                cycle_position(time, sea_.repeat_period)});
  device_.inverse_fft(spectra, first_map_.size(), layer_count_);
}

void FoamSimulation::go_to(double time) {
  if (layer_count_ == 0) return;
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  const int slots = whitecaps.lattice_slots;
  const double now = sea_.clock(time);
  AccumulateBreaking remember{
      reinterpret_cast<const float*>(compressions_.data()), slots + 1, {}, {}, first_map_, layer_count_};
  const auto latest = static_cast<long>(std::floor(now / whitecaps.step));
  for (long index = latest; index > latest - slots; --index) {
    const auto slot = static_cast<int>((index % slots + slots) % slots);
    const double then = static_cast<double>(index) * whitecaps.step;
    if (std::exchange(held_[slot], index) != index) fill_slot(slot, then);
    remember.penalties[slot] = whitecaps.age_penalty(now - then);
  }
  fill_slot(slots, now);
  for (int layer = 0; layer < layer_count_; ++layer) remember.quantiles[layer] = whitecaps.layers[layer].quantiles;
  device_.run(remember);
  for (int level = 1; level < first_map_.last_level; ++level)
    device_.run(ReduceByteMaps{first_map_, layer_count_, true, level});
}

FoamField FoamSimulation::field_around(const Vec2d& anchor) const {
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  FoamField field{first_map_,
                  layer_count_,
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
  for (int layer = 0; layer < layer_count_; ++layer) {
    field.cascades[layer] = whitecaps.layers[layer].cascade;
    field.weights[layer] = whitecaps.layers[layer].weight;
  }
  // Taste. In metres, along the wind and across it: fine lace, coarse lace, streaks, surf.
  constexpr std::array<Vec2d, 4> kPeriods{{{6.1, 5.3}, {31, 23}, {530, 37}, {410, 170}}};
  constexpr double kFineLaceTurn = 25;      // degrees from the wind; taste
  constexpr double kStreakSharpness = 1.5;  // by which their filter is narrowed; taste
  for (std::size_t i = 0; i < kPeriods.size(); ++i) {
    field.frames[i] = pattern_frame(anchor, sea_.wind.from + (i == 0 ? kFineLaceTurn : 0), kPeriods[i]);
    field.periods_log2[i] = static_cast<float>(std::log2(kPeriods[i].y * (i == 2 ? kStreakSharpness : 1)));
  }
  return field;
}

}  // namespace spindrift
