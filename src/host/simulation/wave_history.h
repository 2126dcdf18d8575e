// The waves, and where they broke, at the recent times of a fixed lattice. Spray is born from these.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>

#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/compression_simulation.h"
#include "host/waves/focused_waves.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

class WaveHistory {
 public:
  static constexpr int kResolution = 256;  // the most FFT points a side: more only add ripples
  static constexpr double kStep = 0.25;    // s between lattice times, or about that in a loop; taste
  static constexpr int kSlots = 12;

  // `whitecaps` is null if their breaking is not wanted.
  WaveHistory(Device& device, std::shared_ptr<const Sea> sea, std::shared_ptr<const Whitecaps> whitecaps,
              std::shared_ptr<const FocusedWaves> focused);

  // Call it once a sample, before `at`. The coast, the mask and the gusts are taken from these fields.
  void look_from(const Vec2d& anchor, double time, const WaveField& waves, const FoamField& foam);

  struct Past {
    WaveField waves;
    FoamField foam;
  };
  // Call it at most once a sample for each of kSlots neighbouring indices.
  Past at(long index, double time);

  static std::size_t bytes_needed(const SceneDescription& scene, std::size_t cascade_count, bool has_whitecaps);

 private:
  struct Slot {
    explicit Slot(Device& device) : shapes(device), breaking(device), gerstner_waves(device), focused(device) {}

    Buffer<Texel> shapes;
    Buffer<TexelPair> breaking;
    StreamedBuffer<GerstnerWave> gerstner_waves;
    FocusedBuffers focused;
    std::optional<double> time;
    WaveMaps maps{};
    std::shared_ptr<const Sea> sea;
    std::shared_ptr<const Whitecaps> whitecaps;
  };

  std::shared_ptr<const Sea> sea_;
  std::shared_ptr<const Whitecaps> whitecaps_;
  std::shared_ptr<const FocusedWaves> focused_;
  WaveSimulation waves_;
  std::optional<CompressionSimulation> compression_;
  std::deque<Slot> slots_;
  Vec2d anchor_{};
  Past present_{};
};

}  // namespace spindrift
