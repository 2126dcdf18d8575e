#include "kernels/spray/emit_rollers.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(EmitRollers)

}  // namespace spindrift
