// Makes the finished pixels a PNG file's IDAT chunk, if the pass asks for that.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/frame/pass.h"
#include "host/frame/stage.h"
#include "host/stages/png_encoder.h"
#include "kernels/device/device.h"

namespace spindrift {

class EncodeStage : public Stage {
 public:
  static constexpr std::string_view kName = "encode";
  static MemoryNeed memory_needed(const MemoryQuery& job) {
    const Pass& pass = job.pass;
    if (!pass.is_compressed) return {};
    return {PngEncoder::bytes_needed({pass.rect.width, pass.rect.height}, pass.layout.pixel_bytes()),
            kLowerPictureSize};
  }

  explicit EncodeStage(Device& device) : encoder_(device) {}

  void run(FrameState& frame) override {
    const Pass& pass = frame.pass;
    if (has_work(frame))
      encoder_.compress({frame.image.corner, pass.rect.width, pass.rect.height, pass.layout.pixel_bytes()},
                        frame.result);
  }

  void collect(FrameState& frame) override {
    if (has_work(frame)) frame.report.result_bytes = encoder_.finish(frame.result);
  }

 private:
  static bool has_work(const FrameState& frame) {
    return frame.goals.completes && frame.is_last_sample() && frame.pass.is_compressed &&
           frame.pass.target == Memory::kHost;
  }

  PngEncoder encoder_;
};

}  // namespace spindrift
