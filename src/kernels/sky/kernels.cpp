#include "kernels/device/compile.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/shade_sky.h"

namespace spindrift {

COMPILE_KERNEL(BakeSkyMap)
COMPILE_KERNEL(BakeEnvMap<CloudySky>)
COMPILE_KERNEL(BakeEnvMap<Panorama>)
COMPILE_KERNEL(ReduceEnvMap)
COMPILE_KERNEL(ShadeSky<CloudySky>)
COMPILE_KERNEL(ShadeSky<Panorama>)

}  // namespace spindrift
