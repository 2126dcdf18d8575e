#include "kernels/device/compile.h"
#include "kernels/film/copy_channels.h"
#include "kernels/film/resolve.h"

namespace spindrift {

COMPILE_KERNEL(DownsampleBloom)
COMPILE_KERNEL(UpsampleBloom)
COMPILE_KERNEL(ResolveFilm)
COMPILE_KERNEL(CopyByteChannels)
COMPILE_KERNEL(CopyFloatChannels)

}  // namespace spindrift
