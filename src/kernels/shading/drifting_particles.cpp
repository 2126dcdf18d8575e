#include "kernels/shading/drifting_particles.h"

#include "kernels/device/compile.h"

namespace spindrift {

COMPILE_KERNEL(FindSway)
COMPILE_KERNEL(SplatParticles)
COMPILE_KERNEL(AddParticles)

}  // namespace spindrift
