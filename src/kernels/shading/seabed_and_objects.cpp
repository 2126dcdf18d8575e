#include "kernels/shading/seabed_and_objects.h"

#include "kernels/device/compile.h"
#include "kernels/shading/shade_pixels.h"

namespace spindrift {

COMPILE_KERNEL(ShadePixels<SeabedAndObjectShading>)

}  // namespace spindrift
