#include "kernels/device/compile.h"
#include "kernels/wakes/wake_maps.h"

namespace spindrift {

COMPILE_KERNEL(EvolveWakes)
COMPILE_KERNEL(PackWakes)

}  // namespace spindrift
