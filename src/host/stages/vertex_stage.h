// The sea, and any ground, as a mesh in front of the camera.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "host/coast/coast.h"
#include "host/frame/camera.h"
#include "host/frame/frame_state.h"
#include "host/frame/patches.h"
#include "host/frame/stage.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/patch.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

class VertexStage : public Stage {
 public:
  static constexpr std::string_view kName = "vertices";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs {
    std::shared_ptr<const Coast> coast;
    bool has_corrections;

    explicit Inputs(const World& world)
        : coast(world.ocean.coast),
          has_corrections(world.ocean.sea->mask || !world.ocean.sea->cascades.empty() || coast) {}
    bool operator==(const Inputs&) const = default;
  };

  VertexStage(Device& device, Inputs inputs);

  void run(FrameState& frame) override;
  void collect(FrameState& frame) override { frame.report.triangles += triangle_count(); }

  [[nodiscard]] int triangle_count() const { return patches_.size() * kPatchTriangles; }
  [[nodiscard]] const Buffer<Quad<float>>& positions() const { return positions_; }
  [[nodiscard]] const Buffer<ScreenVertex>& screen() const { return screen_; }

 private:
  // The host's share of the work, and all that may allocate or wait.
  void choose_patches(const Camera& camera);
  const int* cull_clusters(const FrameState& frame);
  void place_vertices(const FrameState& frame);

  Device& device_;
  Inputs inputs_;
  std::optional<PatchQuery> held_query_;  // whose patches the device has
  std::vector<Patch> selected_;
  int sea_patches_ = 0;
  StreamedBuffer<Patch> patches_{device_};
  Buffer<Quad<float>> positions_{device_};
  Buffer<Quad<float>> attributes_{device_};
  Buffer<GradientCorrection<float>> corrections_{device_};
  Buffer<Quad<float>> surf_{device_};
  Buffer<Quad<float>> horizons_{device_};
  Buffer<ScreenVertex> screen_{device_};
  Buffer<int> outcodes_{device_};
  Buffer<int> triangles_{device_};
  StreamedBuffer<Cluster> clusters_{device_};  // the same in every frame, so made ahead of need
};

}  // namespace spindrift
