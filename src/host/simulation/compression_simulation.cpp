#include "host/simulation/compression_simulation.h"

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "host/sea/cascade.h"
#include "host/sea/whitecaps.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

CompressionSimulation::CompressionSimulation(Device& device, std::shared_ptr<const Whitecaps> whitecaps,
                                             double repeat_period, int slot_count)
    : device_(device),
      whitecaps_(std::move(whitecaps)),
      repeat_period_(repeat_period),
      slot_count_(slot_count),
      layer_count_(static_cast<int>(whitecaps_->layers.size())) {
  std::vector<ModeAmplitudes> amplitudes;
  std::vector<ModeNumbers> numbers;
  for (const FoamLayer& layer : whitecaps_->layers) {
    amplitudes.insert(amplitudes.end(), layer.amplitudes.begin(), layer.amplitudes.end());
    numbers.insert(numbers.end(), layer.numbers.begin(), layer.numbers.end());
  }
  amplitudes_.assign(amplitudes);
  numbers_.assign(numbers);
  compressions_.resize(amplitudes.size() * slot_count);
}

std::size_t CompressionSimulation::bytes_needed(int size, std::size_t layer_count, int slot_count) {
  return layer_count * modes_per_field(size) *
         (sizeof(ModeAmplitudes) + sizeof(ModeNumbers) + slot_count * sizeof(Pair<float>));
}

std::size_t CompressionSimulation::map_pairs() const {
  return whitecaps_->layers.size() * byte_map_pairs(whitecaps_->size);
}

ByteMap CompressionSimulation::first_map(TexelPair* maps) const {
  return {maps, log2_of(whitecaps_->size), log2_of(whitecaps_->size) - 1};
}

void CompressionSimulation::fill_slot(int slot, double time) {
  Pair<float>* spectra = compressions_.data() + slot * amplitudes_.size();
  device_.run(EvolveCompression{amplitudes_.data(), numbers_.data(), spectra, whitecaps_->size, layer_count_,
                                cycle_position(time, repeat_period_)});
  device_.inverse_fft(spectra, whitecaps_->size, layer_count_);
}

void CompressionSimulation::find_breaking(const std::array<float, kMaxFoamSlots>& penalties, TexelPair* maps) {
  const ByteMap first = first_map(maps);
  AccumulateBreaking accumulate{
      reinterpret_cast<const float*>(compressions_.data()), slot_count_, penalties, {}, first, layer_count_};
  for (int layer = 0; layer < layer_count_; ++layer) accumulate.quantiles[layer] = whitecaps_->layers[layer].quantiles;
  device_.run(accumulate);
  for (int level = 1; level < first.last_level; ++level) device_.run(ReduceByteMaps{first, layer_count_, true, level});
}

}  // namespace spindrift
