#include "kernels/device/compile.h"
#include "kernels/foam/breaking_maps.h"

namespace spindrift {

COMPILE_KERNEL(EvolveCompression)
COMPILE_KERNEL(AccumulateBreaking)

}  // namespace spindrift
