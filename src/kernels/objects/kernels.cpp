#include "kernels/device/compile.h"
#include "kernels/objects/object_layer.h"

namespace spindrift {

COMPILE_KERNEL(PlaceObjectVertices)
COMPILE_KERNEL(MarkObjects)

}  // namespace spindrift
