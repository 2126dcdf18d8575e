#include "kernels/device/compile.h"
#include "kernels/png/crc.h"
#include "kernels/png/deflate.h"
#include "kernels/png/tokens.h"

namespace spindrift {

COMPILE_KERNEL(FindTokens<3>)
COMPILE_KERNEL(FindTokens<4>)
COMPILE_KERNEL(BuildCodes)
COMPILE_KERNEL(WriteSegments)
COMPILE_KERNEL(FindCrc)

}  // namespace spindrift
