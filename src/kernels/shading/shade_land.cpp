#include "kernels/shading/shade_land.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(ShadeLand)

}  // namespace spindrift
