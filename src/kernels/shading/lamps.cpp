#include "kernels/device/compile.h"
#include "kernels/shading/lamps_in_air.h"
#include "kernels/shading/lamps_on_sea.h"

namespace spindrift {

COMPILE_KERNEL(AddLampsOnSea)
COMPILE_KERNEL(AddLampsInAir)

}  // namespace spindrift
