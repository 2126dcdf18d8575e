#include "host/render/foam_stage.h"

#include <bit>

#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"

namespace spindrift {

FoamStage::FoamStage(Device& device, const Sea& sea)
    : device_(device),
      sea_(sea),
      amplitudes_(device),
      numbers_(device),
      squeezes_(device),
      texels_(device),
      lace_(device),
      held_(sea.whitecaps.lattice_slots) {
  const Whitecaps& whitecaps = sea.whitecaps;
  const bool is_churned = sea.has_objects || (sea.coast && !sea.coast->waves.empty());
  if (!whitecaps.layers.empty() || (is_churned && sea.foam_amount > 0)) lace_.assign(lace_map());
  if (whitecaps.layers.empty()) return;
  std::vector<ModeAmplitudes> amplitudes;
  std::vector<ModeNumbers> numbers;
  for (const FoamLayer& layer : whitecaps.layers) {
    amplitudes.insert(amplitudes.end(), layer.amplitudes.begin(), layer.amplitudes.end());
    numbers.insert(numbers.end(), layer.numbers.begin(), layer.numbers.end());
  }
  amplitudes_.assign(amplitudes);
  numbers_.assign(numbers);
  squeezes_.resize(amplitudes.size() * (held_.size() + 1));
  const int level_count = std::countr_zero(static_cast<unsigned>(whitecaps.size)) - 1;
  texels_.fill_with_zeros(whitecaps.layers.size() * level_offset(whitecaps.size, level_count));
  maps_ = {texels_.data(), whitecaps.size, level_count, static_cast<int>(whitecaps.layers.size())};
}

void FoamStage::fill_slot(int slot, double time) {
  Pair<float>* spectra = squeezes_.data() + slot * amplitudes_.size();
  device_.run(EvolveSqueeze{amplitudes_.data(), numbers_.data(), spectra, maps_.size, maps_.layer_count,
                            cycle_position(time, sea_.repeat)});
  device_.inverse_fft(spectra, maps_.size, maps_.layer_count);
}

void FoamStage::go_to(double time) {
  if (maps_.layer_count == 0) return;
  const Whitecaps& whitecaps = sea_.whitecaps;
  const int slots = whitecaps.lattice_slots;
  const double now = sea_.clock(time);
  RememberBreaking remember{reinterpret_cast<const float*>(squeezes_.data()), slots + 1, {}, {}, maps_};
  const auto latest = static_cast<long>(std::floor(now / whitecaps.step));
  for (long index = latest; index > latest - slots; --index) {
    const auto slot = static_cast<int>((index % slots + slots) % slots);
    const double then = static_cast<double>(index) * whitecaps.step;
    if (std::exchange(held_[slot], index) != index) fill_slot(slot, then);
    remember.penalties[slot] = whitecaps.penalty(now - then);
  }
  fill_slot(slots, now);
  for (int layer = 0; layer < maps_.layer_count; ++layer) remember.quantiles[layer] = whitecaps.layers[layer].quantiles;
  device_.run(remember);
  for (int level = 1; level < maps_.level_count; ++level) device_.run(ReduceNoiseMaps{maps_, level});
}

FoamField FoamStage::field_around(const Vec2d& anchor) const {
  const Whitecaps& whitecaps = sea_.whitecaps;
  FoamField field{maps_,
                  {},
                  {},
                  whitecaps.gust_weight,
                  whitecaps.threshold,
                  whitecaps.streak_threshold,
                  lace_.data(),
                  {},
                  {},
                  static_cast<float>(sea_.foam_amount)};
  for (int layer = 0; layer < maps_.layer_count; ++layer) {
    field.cascades[layer] = whitecaps.layers[layer].cascade;
    field.weights[layer] = whitecaps.layers[layer].weight;
  }
  // In metres, along the wind and across it: fine lace, coarse lace, streaks, surf.
  constexpr std::array<Vec2d, 4> kPeriods{{{6.1, 5.3}, {31, 23}, {530, 37}, {410, 170}}};
  for (std::size_t i = 0; i < kPeriods.size(); ++i) {
    field.frames[i] = pattern_frame(anchor, sea_.wind.from + (i == 0 ? 25 : 0), kPeriods[i]);
    field.period_octaves[i] = static_cast<float>(std::log2(kPeriods[i].y * (i == 2 ? 1.5 : 1)));
  }
  return field;
}

}  // namespace spindrift
