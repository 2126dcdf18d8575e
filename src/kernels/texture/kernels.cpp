#include "kernels/device/compile.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/noise_patterns.h"

namespace spindrift {

COMPILE_KERNEL(FillByteMap)
COMPILE_KERNEL(ReduceByteMaps)
COMPILE_KERNEL(ReduceMapArray)
COMPILE_KERNEL(TabulateNoise)

}  // namespace spindrift
