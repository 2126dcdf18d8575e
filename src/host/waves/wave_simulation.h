// The waves at a time, on a device: spectra, their transforms, and the mip maps made from them.
#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>

#include "host/coast/coast.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/waves/focused_waves.h"
#include "host/waves/mode_buffers.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// The nearest of a fixed lattice of anchors, so that what is found at a place does not depend on other places.
inline Vec2d lattice_anchor(const Vec2d& place) {
  constexpr double kSpacing = 2048;  // m
  return {place.x - std::remainder(place.x, kSpacing), place.y - std::remainder(place.y, kSpacing)};
}

// Of velocity, each field is the rate of change of the usual one.
enum class Quantity { kDisplacement, kVelocity };

class WaveSimulation {
 public:
  struct Inputs {
    std::shared_ptr<const Sea> sea;
    std::shared_ptr<const Coast> coast;                // or null
    std::shared_ptr<const FocusedWaves> focused = {};  // or null
    bool operator==(const Inputs&) const = default;
  };

  WaveSimulation(Device& device, Inputs inputs, Quantity quantity = Quantity::kDisplacement);

  // In this order.
  void evolve(double time);
  void transform();
  // Of velocity, it needs the same sea's displacements, transformed but with no rise yet.
  void add_rise(const WaveSimulation* displacements = nullptr);
  void build_maps();
  // Makes `build_maps` and `maps` use this memory, which is as large as `texels`.
  void keep_maps_in(Texel* texels);
  // Makes `build_maps` fill the maps of detail too, which only pixels need.
  void add_detail_maps();

  // Does all of those, for a displacement and for any velocities that go with it.
  void go_to(double time, WaveSimulation* velocities = nullptr);

  // That of its maps, once they are built.
  [[nodiscard]] std::optional<double> time() const { return has_maps_ ? std::optional(time_) : std::nullopt; }

  // The sea at that time. It must last until the device's next wait, if the time changes before that.
  const std::shared_ptr<const Sea>& sea_at_time(double time);

  // For sampling around `anchor`, the world's x and z. It has no wakes, and is valid until the next call.
  WaveField field_around(const Vec2d& anchor, double time);

  Buffer<Pair<float>>& fields() { return fields_; }  // spectra after `evolve`, real fields after `transform`
  [[nodiscard]] const float* real_fields() const { return reinterpret_cast<const float*>(fields_.data()); }
  Buffer<Texel>& texels() { return texels_; }
  Buffer<TexelPair>& detail() { return detail_; }
  [[nodiscard]] const WaveMaps& maps() const { return maps_; }

  static std::size_t bytes_needed(const SceneDescription& scene, int resolution, std::size_t cascade_count);

 private:
  void size_channels(const Sea& sea);
  CoastField coast_around(const Vec2d& anchor, double time);

  Device& device_;
  Inputs inputs_;
  const Sea& sea_ = *inputs_.sea;  // for what does not change with time
  std::shared_ptr<const Sea> present_;
  std::optional<double> present_time_;
  bool is_velocity_;
  ModeBuffers modes_{device_, sea_.resolution, sea_.cascades.size(), sea_.keyed != nullptr};
  Buffer<Pair<float>> fields_{device_};
  Buffer<float> rise_{device_};
  Buffer<Texel> texels_{device_};
  Buffer<TexelPair> detail_{device_};
  Buffer<Quad<float>> roughness_{device_};
  StreamedBuffer<Quad<float>> keyed_roughness_{device_};
  Buffer<Quad<float>> mask_cells_{device_};
  Buffer<TexelPair> weather_{device_};
  StreamedBuffer<GerstnerWave> gerstner_waves_{device_};
  Buffer<Quad<float>> ground_cells_{device_};
  Buffer<Quad<float>> shore_nodes_{device_};
  StreamedBuffer<ShoreWave> shore_waves_{device_};
  FocusedBuffers focused_{device_};
  WaveMaps maps_{};
  double time_ = 0;
  bool has_maps_ = false;
};

}  // namespace spindrift
