#include "kernels/device/compile.h"
#include "kernels/sky/panorama.h"
#include "kernels/sky/shade_sky.h"

namespace spindrift {

COMPILE_KERNEL(BakeSkyMap)
COMPILE_KERNEL(AddSkyGradients)
COMPILE_KERNEL(BakeEnvMap<CloudySky>)
COMPILE_KERNEL(BakeEnvMap<Panorama>)
COMPILE_KERNEL(ReduceEnvMap)
COMPILE_KERNEL(PackEnvMap)
COMPILE_KERNEL(ShadePanorama)
COMPILE_KERNEL(MarchClouds)
COMPILE_KERNEL(FillCloudRows)
COMPILE_KERNEL(ShadeClouds)

}  // namespace spindrift
