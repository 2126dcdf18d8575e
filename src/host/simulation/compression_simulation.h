// The compression of the waves that can break, at several times, on a device.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/scene/scene.h"
#include "host/sea/whitecaps.h"
#include "host/waves/mode_buffers.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

// Whether there are any, or may be at some time.
bool may_break(const Whitecaps& whitecaps);

// Sets the parts of a field that follow from the whitecaps of its time.
void set_whitecaps(const Whitecaps& present, FoamField& field);

class CompressionSimulation {
 public:
  // `whitecaps` may break.
  CompressionSimulation(Device& device, std::shared_ptr<const Whitecaps> whitecaps, double repeat_period,
                        int slot_count);

  // `then` are the whitecaps of that time. It is the sea's clock.
  void fill_slot(int slot, double time, std::shared_ptr<const Whitecaps> then);
  // Fills a map for each layer, from every slot less its penalty. The last slot is the present.
  void find_breaking(const std::array<float, kMaxFoamSlots>& penalties, TexelPair* maps);

  [[nodiscard]] ByteMap first_map(TexelPair* maps) const;
  [[nodiscard]] std::size_t map_pairs() const;  // of all layers

  static std::size_t bytes_needed(const SceneDescription& scene, int size, std::size_t cascade_count, int slot_count);
  static std::size_t map_bytes(const SceneDescription& scene, int size, std::size_t cascade_count);

 private:
  Device& device_;
  std::shared_ptr<const Whitecaps> whitecaps_;
  double repeat_period_;
  int source_count_;
  std::vector<std::shared_ptr<const Whitecaps>> slots_;
  ModeBuffers modes_;
  Buffer<Pair<float>> compressions_{device_};
};

}  // namespace spindrift
