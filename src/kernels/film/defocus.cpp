#include "kernels/film/defocus.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(CutSharpSlice)
COMPILE_KERNEL(CutNextSlice)
COMPILE_KERNEL(MirrorSliceBorder)
COMPILE_KERNEL(FindRowReach)
COMPILE_KERNEL(BlurSlice)
COMPILE_KERNEL(StackSlices)

}  // namespace spindrift
