#include "kernels/device/compile.h"
#include "kernels/objects/hull_response.h"
#include "kernels/objects/object_layer.h"
#include "kernels/objects/sight_rays.h"

namespace spindrift {

COMPILE_KERNEL(PlaceObjectVertices)
COMPILE_KERNEL(CullWaterInHulls)
COMPILE_KERNEL(MarkObjects)
COMPILE_KERNEL(TraceSightRays)
COMPILE_KERNEL(SumHullResponses)

}  // namespace spindrift
