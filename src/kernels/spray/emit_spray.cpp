#include "kernels/spray/emit_spray.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(EmitSpray)

}  // namespace spindrift
