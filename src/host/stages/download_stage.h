// Copies the finished pixels to the host, unless the pass wants them compressed or left on the device.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "kernels/device/device.h"

namespace spindrift {

class DownloadStage : public Stage {
 public:
  static constexpr std::string_view kName = "download";
  static MemoryNeed memory_needed(const MemoryQuery& /*job*/) { return {}; }

  explicit DownloadStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override {
    if (!frame.goals.completes || !frame.is_last_sample()) return;
    frame.report.device_pixels = frame.image.corner;
    if (frame.pass.target == Memory::kDevice || frame.pass.is_compressed) return;
    device_.download(frame.result, frame.image.corner, frame.pass.bytes());
    frame.report.result_bytes = frame.pass.bytes();
  }

 private:
  Device& device_;
};

}  // namespace spindrift
