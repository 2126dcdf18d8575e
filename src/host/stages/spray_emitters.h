// Turns the white water of one sample into sprites: rollers, the spray of crests, and that of hulls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/frame/cell_blocks.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/objects/hull_spray.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/simulation/wave_history.h"
#include "host/world/spray_sources.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/vector.h"
#include "kernels/spray/emit_hull_spray.h"
#include "kernels/spray/spray_cells.h"
#include "kernels/spray/sprite.h"

namespace spindrift {

// For one sea.
class SprayEmitters {
 public:
  explicit SprayEmitters(Device& device) : device_(device) {}

  // Finds on the host what may throw white water in this sample. Returns false if nothing can.
  bool plan(const FrameState& frame, const SpraySources& sources);
  void emit(const FrameState& frame, const SpraySources& sources, const SpriteProjector& projector);

  // As planned.
  [[nodiscard]] bool has_mist() const { return !lattice_.empty() || lips_.count > 0; }

  static bool may_have_mist(const SceneDescription& scene);
  static std::size_t bytes_needed(const MemoryQuery& job);

 private:
  // A run of the blocks that are sent to the device.
  struct CellRun {
    int first = 0, count = 0;
    CellLod lod{};
  };
  struct LatticeTime {
    long index;
    double time;           // s of scene time
    double age, youngest;  // s since then, and since its last birth
    Vec3f wind;            // m/s, the mean since then
    CellRun splashes, mist;
    int first_hull, hull_count, most_particles;
  };
  struct HeldOutline {
    std::uint64_t model;
    Vec3d scale;
    double level, bow;
    std::optional<WaterlineOutline> outline;
  };

  CellRun add_cells(const FrameState& frame, const CellQuery& query, const char* purpose);
  void plan_rollers(const FrameState& frame, const SpraySources& sources);
  void plan_crests(const FrameState& frame, const SpraySources& sources, LatticeTime& then);
  void plan_hulls(const FrameState& frame, LatticeTime& then);
  static std::optional<WaterlineOutline> outline_of(const SceneObject& hull, const Instant& instant, HeldOutline& held);
  [[nodiscard]] SprayCells cells_of(const CellRun& run) const {
    return {blocks_.data() + run.first, run.count, run.lod};
  }

  Device& device_;
  std::optional<WaveHistory> history_;
  std::vector<HeldOutline> outlines_;
  CellRun rollers_, lips_;
  std::vector<LatticeTime> lattice_;
  std::vector<CellBlock> planned_blocks_;
  std::vector<HullStep> planned_hulls_;
  StreamedBuffer<CellBlock> blocks_{device_};
  StreamedBuffer<HullStep> hulls_{device_};
};

}  // namespace spindrift
