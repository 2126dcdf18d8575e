#include "kernels/device/compile.h"
#include "kernels/film/resolve.h"

namespace spindrift {

COMPILE_KERNEL(DownsampleBloom)
COMPILE_KERNEL(UpsampleBloom)
COMPILE_KERNEL(ResolveFilm)

}  // namespace spindrift
