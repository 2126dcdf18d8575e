#include "kernels/shading/physical.h"

#include "kernels/device/compile.h"
#include "kernels/shading/shade_pixels.h"

namespace spindrift {

#ifdef __CUDACC__
template <>
inline constexpr int gpu::kLeastBlocks<ShadePixels<PhysicalShading>> = 4;
template <>
inline constexpr int gpu::kWarpWidth<ShadePixels<PhysicalShading>> = 16;
#endif

COMPILE_KERNEL(ShadePixels<PhysicalShading>)

}  // namespace spindrift
