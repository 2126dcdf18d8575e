#include "kernels/shading/shade_submerged.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(ShadeSubmerged<false>)
COMPILE_KERNEL(ShadeSubmerged<true>)

}  // namespace spindrift
