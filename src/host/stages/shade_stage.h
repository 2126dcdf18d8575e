// From what each pixel shows to its light, which is added to the film.
#pragma once

#include <memory>
#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/math/lanes.h"
#include "kernels/shading/object_reflections.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

// So that no shader's header reaches this one's users.
class GroundMaps;
struct PhysicalShading;

class ShadeStage : public Stage {
 public:
  static constexpr std::string_view kName = "shade";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  struct Inputs {
    bool has_glints;

    explicit Inputs(const World& world) : has_glints(world.scene.render.shading == ShadingModel::kPhysical) {}
    bool operator==(const Inputs&) const = default;
  };

  ShadeStage(Device& device, const Inputs& inputs);
  ~ShadeStage() override;

  void run(FrameState& frame) override;

  // Of the last region: see Film.
  [[nodiscard]] const Buffer<float>& planes() const { return planes_; }

 private:
  // Where one sample of all but the objects can be laid down, to be covered before it is added to `film`.
  Film background_layer(const Film& film);
  ReflectionPlanes reflection_planes(const FrameState& frame);
  void prepare_layers(FrameState& frame);
  void add_lamps_on_sea(const FrameState& frame, const PhysicalShading& physical, const Film& film);
  const int* holdouts(const FrameState& frame);
  void shade_surface(const FrameState& frame, const Film& film);
  void shade_sky(const FrameState& frame, const Film& film);
  void shade_objects(const FrameState& frame, const Film& background);

  Device& device_;
  std::unique_ptr<GroundMaps> ground_;
  Buffer<TexelPair> white_noise_{device_};
  Buffer<float> planes_{device_};
  Buffer<float> background_{device_};
  Buffer<Quad<float>> cloud_backdrop_{device_};
  Buffer<Quad<float>> object_scratch_{device_};  // two for each pixel: for reflections, and then for occlusion
  Buffer<float> reflection_sharpness_{device_};
  StreamedBuffer<int> holdouts_{device_};
  Buffer<float> layers_{device_};
  Buffer<float> part_planes_{device_};
  SampleParts parts_{};
};

}  // namespace spindrift
