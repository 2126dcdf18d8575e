#include "kernels/device/compile.h"
#include "kernels/raster/binning.h"

namespace spindrift {

COMPILE_KERNEL(CountBins)
COMPILE_KERNEL(FillBins)
COMPILE_KERNEL(OrderTiles)

}  // namespace spindrift
