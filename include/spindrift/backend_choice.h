// Where frames are computed.
#pragma once

namespace spindrift {

enum class BackendChoice {
  kAuto,  // the first GPU that works, or else the CPU
  kCuda,
  kCpu,
};

}  // namespace spindrift
