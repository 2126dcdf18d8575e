#include "kernels/device/compile.h"
#include "kernels/shading/caustics.h"
#include "kernels/shading/classic.h"
#include "kernels/shading/data_passes.h"
#include "kernels/shading/diagnostic_views.h"
#include "kernels/shading/light_shafts.h"
#include "kernels/shading/object_reflections.h"
#include "kernels/shading/shade_pixels.h"
#include "kernels/shading/split_sample.h"

namespace spindrift {

COMPILE_KERNEL(SplatCaustics)
COMPILE_KERNEL(PackCaustics)
COMPILE_KERNEL(TabulateShafts)
COMPILE_KERNEL(ShadePixels<ClassicShading>)
COMPILE_KERNEL(ShadeDiagnosticView)
COMPILE_KERNEL(RecordDataPasses)
COMPILE_KERNEL(AddObjectReflections)
COMPILE_KERNEL(SplitSample)

}  // namespace spindrift
