#include "kernels/spray/emit_lips.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(EmitLips)

}  // namespace spindrift
