#include "kernels/device/compile.h"
#include "kernels/waves/blend_modes.h"
#include "kernels/waves/second_order.h"

namespace spindrift {

COMPILE_KERNEL(BlendModes)
COMPILE_KERNEL(EvolveSpectrum)
COMPILE_KERNEL(FindRise)
COMPILE_KERNEL(AddRise)
COMPILE_KERNEL(BuildWaveMaps)

}  // namespace spindrift
