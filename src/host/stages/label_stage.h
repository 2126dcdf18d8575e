// Objects' labels, if the pass wants them: their masks, what hides them, and their contrast in the finished picture.
// It comes before DataStage, since its rays need the water's ids where that stage writes the objects'.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/frame/object_labels.h"
#include "host/frame/stage.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/objects/sight_rays.h"

namespace spindrift {

class LabelStage : public Stage {
 public:
  static constexpr std::string_view kName = "film";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  explicit LabelStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override;
  void collect(FrameState& frame) override;

 private:
  // Returns a depth that is before all the objects in view.
  float plan_grids(const FrameState& frame);
  void collect_masks(FrameState& frame);
  void collect_contrast(FrameState& frame);

  Device& device_;
  std::vector<SightGrid> grids_;
  std::vector<ObjectBounds> bounds_;  // for each grid
  StreamedBuffer<SightGrid> sent_grids_{device_};
  Buffer<int> sights_{device_}, ids_{device_};
  HostBuffer<int> read_sights_{device_}, read_ids_{device_};
  HostBuffer<std::uint8_t> read_pixels_{device_};
};

}  // namespace spindrift
