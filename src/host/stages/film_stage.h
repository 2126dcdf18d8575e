// From the film's linear light to the output image, which this stage holds: smoothed edges, bloom and the tone curve.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/stages/skyline_finder.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/bloom.h"

namespace spindrift {

class FilmStage : public Stage {
 public:
  static constexpr std::string_view kName = "film";
  static MemoryNeed memory_needed(const MemoryQuery& job);

  explicit FilmStage(Device& device) : device_(device) {}

  void run(FrameState& frame) override;

 private:
  void gather_bloom(const FrameState& frame);
  void spread_bloom(bool wraps);
  void resolve(const FrameState& frame);

  Device& device_;
  Buffer<float> bloom_{device_};
  std::vector<BloomLevel> bloom_levels_;  // each half the size of the one before
  SkylineFinder skyline_{device_};
  Buffer<std::uint8_t> image_{device_};
};

}  // namespace spindrift
