// A stage of a frame. Besides these functions, a stage's class declares:
//
//   static constexpr std::string_view kName;       what `bench` times it under; neighbours may share a name
//   static MemoryNeed memory_needed(const MemoryQuery&);
//   struct Inputs;                                 optional: what it prepares from a World, comparable with ==
//
// Its constructor takes the Device, and the Inputs if it has any. Inputs are made from a World, and the stage is made
// again whenever they change. So it must keep nothing else of a world: it finds the rest in each FrameState.
// Where the weather is keyed, Inputs come from the whole shot's world, and a FrameState has that of its own time.
// render/stage_list.cpp gives the stages their order.
#pragma once

#include <cstddef>
#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/pass.h"
#include "host/frame/rectangles.h"
#include "host/scene/scene.h"
#include "kernels/raster/projection.h"

namespace spindrift {

class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  // Queues its work for one sample, and leaves its results in `frame` for the stages after it.
  virtual void run(FrameState& frame) = 0;

  // These two are called once the device has finished the sample. If any stage had a list that overflowed, the view
  // is drawn again from its first sample, and nothing is collected.
  virtual bool grow_lists_that_overflowed() { return false; }
  virtual void collect(FrameState& /*frame*/) {}
};

// What is known of a job before anything is allocated for it.
struct MemoryQuery {
  const SceneDescription& scene;
  const Pass& pass;  // the largest
  PixelRect drawn;   // its largest view, with the margin
  std::size_t cascade_count;
  std::size_t patch_count;  // in one view
  bool is_gpu;
  PixelRect warped = {};  // what faces are resampled into; empty for a pinhole

  [[nodiscard]] std::size_t drawn_pixels() const { return area_of(drawn); }
};

struct MemoryNeed {
  std::size_t bytes;        // the most that it takes of the device's memory
  std::string_view remedy;  // for a user whose job does not fit, if this is most of it
};

inline constexpr std::string_view kLowerResolution = "lower sea.resolution, or give fewer sea.tiles";
inline constexpr std::string_view kLowerPictureSize = "lower the picture's size";
inline constexpr std::string_view kRaiseTriangleSize = "raise render.triangle_size";
inline constexpr std::string_view kUseLighterMeshes = "use fewer or lighter meshes";

}  // namespace spindrift
