// The compression of the waves that can break, at several times, on a device.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "host/sea/whitecaps.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

class CompressionSimulation {
 public:
  // `whitecaps` has layers.
  CompressionSimulation(Device& device, std::shared_ptr<const Whitecaps> whitecaps, double repeat_period,
                        int slot_count);

  void fill_slot(int slot, double time);
  // Fills a map for each layer, from every slot less its penalty. The last slot is the present.
  void find_breaking(const std::array<float, kMaxFoamSlots>& penalties, TexelPair* maps);

  [[nodiscard]] ByteMap first_map(TexelPair* maps) const;
  [[nodiscard]] std::size_t map_pairs() const;  // of all layers

  static std::size_t bytes_needed(int size, std::size_t layer_count, int slot_count);

 private:
  Device& device_;
  std::shared_ptr<const Whitecaps> whitecaps_;
  double repeat_period_;
  int slot_count_, layer_count_;
  Buffer<ModeAmplitudes> amplitudes_{device_};
  Buffer<ModeNumbers> numbers_{device_};
  Buffer<Pair<float>> compressions_{device_};
};

}  // namespace spindrift
