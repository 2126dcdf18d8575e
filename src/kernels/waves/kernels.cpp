#include "kernels/device/compile.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

COMPILE_KERNEL(EvolveSpectrum)
COMPILE_KERNEL(BuildWaveMaps)

}  // namespace spindrift
