// Poses the scene's objects, and rasterises them apart from the sea. It holds nothing in a scene with none.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/io/model.h"
#include "host/objects/mesh_tables.h"
#include "host/scene/track.h"
#include "host/simulation/surface_query.h"
#include "host/stages/rasteriser.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/view.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// The records of kernels/objects/instances.h. `eye` is from the anchor.
std::vector<Quad<float>> pose_records(const World& world, SurfaceQuery& surface, const Instant& instant,
                                      const Vec2d& anchor, const Vec3f& eye);

// Of a mesh's bounding box, from the anchor.
std::array<Vec3f, 8> box_corners(const Model& model, const Pose<float>& pose);

class ObjectStage : public Stage {
 public:
  static constexpr std::string_view kName = "raster";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs {
    std::shared_ptr<const MeshTables> meshes;

    explicit Inputs(const World& world) : meshes(world.meshes) {}
    bool operator==(const Inputs&) const = default;
  };

  ObjectStage(Device& device, Inputs inputs);

  void run(FrameState& frame) override;
  bool grow_lists_that_overflowed() override;
  void collect(FrameState& frame) override { frame.report.triangles += meshes_->drawn_triangles; }

 private:
  Instances place(const FrameState& frame);
  ObjectLayer draw(Rasteriser& rasteriser, const FrameState& frame, int supersampling);
  [[nodiscard]] PixelRect bounds_in(const View& view) const;

  Device& device_;
  std::shared_ptr<const MeshTables> meshes_;
  Buffer<BvhNode> mesh_bvhs_{device_};
  Buffer<Quad<float>> triangles_{device_};
  Buffer<Quad<float>> materials_{device_};
  Buffer<Quad<float>> mesh_vertices_{device_};
  Buffer<Quad<int>> colours_{device_};
  Buffer<Quad<int>> sources_{device_};
  Buffer<int> corners_{device_};
  Buffer<Texel> texels_{device_};
  Buffer<Cluster> clusters_{device_};

  StreamedBuffer<Quad<float>> poses_{device_};
  StreamedBuffer<BvhNode> instance_bvh_{device_};
  StreamedBuffer<Pair<int>> leaves_{device_};
  std::vector<Vec3f> box_corners_;  // eight for each object

  Buffer<Quad<float>> positions_{device_};
  Buffer<ScreenVertex> screen_{device_};
  std::optional<Rasteriser> for_light_, for_data_;
  std::vector<Rasteriser*> unchecked_;
};

}  // namespace spindrift
