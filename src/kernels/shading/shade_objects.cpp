#include "kernels/shading/shade_objects.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(ShadeObjects)

}  // namespace spindrift
