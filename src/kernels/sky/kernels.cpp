#include "kernels/device/compile.h"
#include "kernels/sky/night_sky.h"
#include "kernels/sky/shade_sky.h"

namespace spindrift {

COMPILE_KERNEL(BakeSkyMap)
COMPILE_KERNEL(AddSkyGradients)
COMPILE_KERNEL(BakeEnvMap<CloudySky>)
COMPILE_KERNEL(BakeEnvMap<PanoramaInFog>)
COMPILE_KERNEL(ReduceEnvMap)
COMPILE_KERNEL(PackEnvMap)
COMPILE_KERNEL(ShadePanorama)
COMPILE_KERNEL(MarchClouds)
COMPILE_KERNEL(FillCloudRows)
COMPILE_KERNEL(ShadeClouds)
COMPILE_KERNEL(ShadeNightSky)

}  // namespace spindrift
