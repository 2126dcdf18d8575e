#include "host/stages/raster_stage.h"

#include <cstddef>

#include "host/frame/camera.h"
#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/stages/rasteriser.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/mesh.h"
#include "kernels/surface/classify_pixels.h"
#include "kernels/surface/patch.h"

namespace spindrift {
namespace {

Verdict judge_visibility(const Results<int>& ids) {
  Errors errors;
  for (std::size_t i = 0; i < ids.reference.size(); ++i) errors.add(ids.reference[i] == ids.candidate[i] ? 0 : 1);
  return errors.judge_largest("1 if another triangle", 0);
}

// With one sample, a filter just one pixel wide would leave ripples on the edge of aliasing, which crawl.
float slope_filter_pixels(int samples) {
  constexpr float kWithManySamples = 0.95f;  // taste
  constexpr float kMoreWithOne = 0.3f;       // taste
  return kWithManySamples + kMoreWithOne / sqrt(to_float(samples));
}

}  // namespace

MemoryNeed RasterStage::memory_needed(const MemoryQuery& job) {
  return {Rasteriser::bytes_needed(job.drawn, job.patch_count * kPatchClusters, job.is_gpu), kLowerPictureSize};
}

void RasterStage::run(FrameState& frame) {
  const Camera& camera = frame.camera;
  rasteriser_.draw(frame.mesh, camera.view.projection);
  frame.visibility = &visibility();
  frame.bin_starts = rasteriser_.bin_starts();
  frame.sea.visibility = visibility().data();
  frame.sea.view = camera.view;
  frame.sea.filter_pixels = slope_filter_pixels(frame.region.samples);
  visible_sea_ = frame.sea;

  const bool has_ground = frame.sea_triangles < frame.mesh.cluster_count * kClusterTriangles;
  if (has_ground || camera.waterline.is_wet)
    device_.run(ClassifyPixels{frame.sea, frame.sea_triangles, camera.waterline, visibility().data()});
  frame.checkpoint("visibility", judge_visibility, visibility());
}

}  // namespace spindrift
