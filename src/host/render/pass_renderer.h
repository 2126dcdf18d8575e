// Draws a pass on one device: each of its regions, each region's views, each view's samples, and each sample's stages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "host/frame/checkpoint.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/frame/stage.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/device/device.h"

namespace spindrift {

// The room that a pass's result needs on the host.
std::size_t most_result_bytes(const Pass& pass);

// For one thread at a time. Nothing that it keeps between passes can change a picture.
class PassRenderer {
 public:
  // The water under floats and at the camera is found on the same device, unless another is given.
  PassRenderer(const World& world, std::shared_ptr<Device> device, std::shared_ptr<Device> for_queries = nullptr);

  // The world must last until the next is loaded. Only the stages whose inputs have changed are made again.
  void load(const World& world);

  // `result` has room for `most_result_bytes`, and is quickest in Memory::kHost. It is not used if the pass's target is
  // the device. After Cancelled or InputError the renderer can go on, but after any other exception it must be dropped.
  PassReport render(const Pass& pass, std::uint8_t* result, const Inspector& inspector = {});

  Device& device() { return *device_; }

  // For inspection and probing. The frame has a stage of this class.
  template <class S>
  S& stage() {
    auto next = stages_.begin();
    while (dynamic_cast<S*>(next->get()) == nullptr) ++next;
    return static_cast<S&>(**next);
  }

 private:
  class Drawing;

  // What the bloom that the film holds is of.
  struct BloomKey {
    double frame;
    std::shared_ptr<const CameraSettings> camera;
    bool operator==(const BloomKey&) const = default;
  };

  const World& world_at(double time);

  const World* world_ = nullptr;
  std::unique_ptr<const World> present_;  // under keyed weather
  double present_time_ = 0;
  std::shared_ptr<Device> device_;
  SurfaceQuery surface_query_;
  std::vector<std::unique_ptr<Stage>> stages_;  // one for each of stage_types()
  std::optional<BloomKey> held_bloom_;
};

}  // namespace spindrift
