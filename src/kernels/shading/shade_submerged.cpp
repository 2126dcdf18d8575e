#include "kernels/shading/shade_submerged.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(ShadeSubmerged)

}  // namespace spindrift
