// Through a lens that is no pinhole, resamples each finished face into the picture's own film, which then takes the
// place of the face's.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/stages/skyline_finder.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/output_image.h"

namespace spindrift {

class LensStage : public Stage {
 public:
  static constexpr std::string_view kName = "film";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  explicit LensStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override;

 private:
  OutputImage antialiased_face(const FrameState& frame);

  Device& device_;
  SkylineFinder skyline_{device_};
  Buffer<float> face_{device_};
  Buffer<float> film_{device_};  // and then its layers
};

}  // namespace spindrift
