#include "kernels/device/compile.h"
#include "kernels/film/copy_channels.h"
#include "kernels/film/layers.h"
#include "kernels/film/resolve.h"
#include "kernels/film/warp.h"

namespace spindrift {

COMPILE_KERNEL(DownsampleBloom)
COMPILE_KERNEL(UpsampleBloom)
COMPILE_KERNEL(ResolveFilm)
COMPILE_KERNEL(CompleteLayers)
COMPILE_KERNEL(WarpFace)
COMPILE_KERNEL(CopyByteChannels)
COMPILE_KERNEL(CopyFloatChannels)

}  // namespace spindrift
