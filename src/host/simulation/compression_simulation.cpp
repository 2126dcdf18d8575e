#include "host/simulation/compression_simulation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/keyed_sea.h"  // IWYU pragma: keep
#include "host/sea/whitecaps.h"
#include "host/waves/mode_buffers.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"

namespace spindrift {

namespace {

int source_count_of(const Whitecaps& whitecaps) {
  return whitecaps.keyed ? whitecaps.keyed->cascade_count() : static_cast<int>(whitecaps.layers.size());
}

}  // namespace

bool may_break(const Whitecaps& whitecaps) { return whitecaps.size > 0 && source_count_of(whitecaps) > 0; }

void set_whitecaps(const Whitecaps& present, FoamField& field) {
  field.layer_count = static_cast<int>(present.layers.size());
  for (int layer = 0; layer < field.layer_count; ++layer) {
    field.cascades[layer] = present.layers[layer].cascade;
    field.weights[layer] = present.layers[layer].weight;
  }
  field.gust_weight = present.gust_weight;
  field.threshold = present.threshold;
  field.streak_threshold = present.streak_threshold;
  field.shortest_breaker = present.shortest_breaker;
  field.amount = static_cast<float>(present.amount);
}

CompressionSimulation::CompressionSimulation(Device& device, std::shared_ptr<const Whitecaps> whitecaps,
                                             double repeat_period, int slot_count)
    : device_(device),
      whitecaps_(std::move(whitecaps)),
      repeat_period_(repeat_period),
      source_count_(source_count_of(*whitecaps_)),
      slots_(slot_count),
      modes_(device, whitecaps_->size, source_count_, whitecaps_->keyed != nullptr) {
  if (!whitecaps_->keyed) modes_.load(whitecaps_->layers);
  compressions_.resize(modes_.count() * slot_count);
}

std::size_t CompressionSimulation::bytes_needed(const SceneDescription& scene, int size, std::size_t cascade_count,
                                                int slot_count) {
  const std::size_t sources =
      scene.sea_tracks ? cascade_count : std::min<std::size_t>(cascade_count, kSteadyFoamLayers);
  return sources * modes_per_field(size) *
         (ModeBuffers::bytes_per_mode(scene.sea_tracks.has_value()) + slot_count * sizeof(Pair<float>));
}

std::size_t CompressionSimulation::map_bytes(const SceneDescription& scene, int size, std::size_t cascade_count) {
  return std::min<std::size_t>(cascade_count, scene.sea_tracks ? kMaxFoamLayers : kSteadyFoamLayers) *
         byte_map_pairs(size) * sizeof(TexelPair);
}

std::size_t CompressionSimulation::map_pairs() const {
  return static_cast<std::size_t>(min(source_count_, kMaxFoamLayers)) * byte_map_pairs(whitecaps_->size);
}

ByteMap CompressionSimulation::first_map(TexelPair* maps) const {
  return {maps, log2_of(whitecaps_->size), log2_of(whitecaps_->size) - 1};
}

void CompressionSimulation::fill_slot(int slot, double time, std::shared_ptr<const Whitecaps> then) {
  slots_[slot] = std::move(then);
  if (whitecaps_->keyed) modes_.blend(slots_[slot]->nodes, &Whitecaps::layers);
  Pair<float>* spectra = compressions_.data() + slot * modes_.count();
  device_.run(EvolveCompression{modes_.present().amplitudes, modes_.present().numbers, spectra, whitecaps_->size,
                                source_count_, cycle_position(time, repeat_period_)});
  device_.inverse_fft(spectra, whitecaps_->size, source_count_);
}

void CompressionSimulation::find_breaking(const std::array<float, kMaxFoamSlots>& penalties, TexelPair* maps) {
  const std::vector<FoamLayer>& layers = slots_.back()->layers;
  const auto count = static_cast<int>(layers.size());
  if (count == 0) return;
  const ByteMap first = first_map(maps);
  AccumulateBreaking accumulate{reinterpret_cast<const float*>(compressions_.data()),
                                static_cast<int>(slots_.size()),
                                penalties,
                                {},
                                first,
                                count,
                                {},
                                source_count_};
  for (int layer = 0; layer < count; ++layer) {
    accumulate.quantiles[layer] = layers[layer].quantiles;
    accumulate.sources[layer] = whitecaps_->keyed ? layers[layer].cascade : layer;
  }
  device_.run(accumulate);
  for (int level = 1; level < first.last_level; ++level) device_.run(ReduceByteMaps{first, count, true, level});
}

}  // namespace spindrift
