#include "kernels/objects/occlusion.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(TraceOcclusion)
COMPILE_KERNEL(FilterOcclusion)

}  // namespace spindrift
