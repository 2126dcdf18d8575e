#include "kernels/device/compile.h"
#include "kernels/spray/composite_spray.h"
#include "kernels/spray/draw_froth.h"
#include "kernels/spray/draw_mist.h"
#include "kernels/spray/emit_rain.h"
#include "kernels/spray/sprite_bins.h"

namespace spindrift {

COMPILE_KERNEL(EmitRain)
COMPILE_KERNEL(BinSprites)
COMPILE_KERNEL(DrawFroth)
COMPILE_KERNEL(DrawMist)
COMPILE_KERNEL(CompositeSpray)

}  // namespace spindrift
