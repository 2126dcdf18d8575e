#include "kernels/surface/query_water.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(SampleUnderFloats)
COMPILE_KERNEL(FindWaterLevel)

}  // namespace spindrift
