#include "kernels/device/compile.h"
#include "kernels/texture/noise.h"

namespace spindrift {

COMPILE_KERNEL(ReduceNoiseMaps)

}  // namespace spindrift
