#include "kernels/spray/emit_hull_spray.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(EmitHullSpray)

}  // namespace spindrift
