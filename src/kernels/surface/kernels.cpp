#include "kernels/device/compile.h"
#include "kernels/surface/classify_pixels.h"
#include "kernels/surface/cull_clusters.h"
#include "kernels/surface/find_skyline.h"
#include "kernels/surface/picture_rays.h"
#include "kernels/surface/probe_points.h"

namespace spindrift {

COMPILE_KERNEL(CullClusters)
COMPILE_KERNEL(PlaceVertices)
COMPILE_KERNEL(PlaceGround)
COMPILE_KERNEL(FindSkyline)
COMPILE_KERNEL(FindHorizonAngles)
COMPILE_KERNEL(ClassifyPixels)
COMPILE_KERNEL(ProbePoints)
COMPILE_KERNEL(GatherPictureIds)

}  // namespace spindrift
