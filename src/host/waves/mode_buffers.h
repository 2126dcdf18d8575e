// The modes of some tiles on a device. A tile is anything with `amplitudes` and `numbers`.
#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "host/sea/nodes.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/fft_layout.h"
#include "kernels/waves/blend_modes.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

// What it is given must last until the device's next wait.
class ModeBuffers {
 public:
  ModeBuffers(Device& device, int size, std::size_t tile_count, bool is_keyed)
      : device_(device),
        modes_(modes_per_field(size)),
        tile_count_(tile_count),
        amplitudes_(device, count() * (is_keyed ? kCopies : 1)),
        numbers_(device, amplitudes_.size()) {}

  template <class Tile>
  void load(const std::vector<Tile>& tiles) {
    upload(tiles, present());
  }

  // The last two nodes stay on the device, so most frames send nothing.
  template <class Part, class Tile>
  void blend(const NodeBlend<Part>& nodes, const std::vector<Tile> Part::*tiles) {
    if (tile_count_ == 0) return;
    const auto resident = [&](long node, const Part& part) {
      const Modes modes = copy(1 + node % 2);
      if (std::exchange(held_[node % 2], node) != node) upload(part.*tiles, modes);
      return modes;
    };
    const Modes from = resident(nodes.first, *nodes.from);
    const Modes to = nodes.weight > 0 ? resident(nodes.first + 1, *nodes.to) : from;
    device_.run(BlendModes{from, to, present(), static_cast<float>(nodes.weight), static_cast<int>(modes_),
                           static_cast<int>(tile_count_)});
  }

  [[nodiscard]] Modes present() const { return copy(0); }
  [[nodiscard]] std::size_t count() const { return modes_ * tile_count_; }

  static std::size_t bytes_per_mode(bool is_keyed) {
    return (is_keyed ? kCopies : 1) * (sizeof(ModeAmplitudes) + sizeof(ModeNumbers));
  }

 private:
  static constexpr std::size_t kCopies = 3;

  [[nodiscard]] Modes copy(std::size_t index) const {
    return {amplitudes_.data() + index * count(), numbers_.data() + index * count()};
  }

  template <class Tile>
  void upload(const std::vector<Tile>& tiles, const Modes& modes) {
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      device_.upload(modes.amplitudes + i * modes_, tiles[i].amplitudes.data(), modes_ * sizeof(ModeAmplitudes));
      device_.upload(modes.numbers + i * modes_, tiles[i].numbers.data(), modes_ * sizeof(ModeNumbers));
    }
  }

  Device& device_;
  std::size_t modes_, tile_count_;
  Buffer<ModeAmplitudes> amplitudes_;
  Buffer<ModeNumbers> numbers_;
  std::array<long, 2> held_{-1, -1};
};

}  // namespace spindrift
