#include "host/stages/foam_stage.h"

#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/simulation/foam_simulation.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {
namespace {

Verdict judge_foam_maps(const Results<TexelPair>& texels) {
  Errors errors;
  errors.add_texel_pairs(texels, true);
  return errors.judge_packing_steps();
}

}  // namespace

MemoryNeed FoamStage::memory_needed(const MemoryQuery& job) {
  return {FoamSimulation::bytes_needed(job.scene, job.cascade_count), kLowerResolution};
}

void FoamStage::run(FrameState& frame) {
  if (frame.is_new_instant) {
    foam_.go_to(frame.instant.time);
    if (foam_.has_maps()) frame.checkpoint("foam maps", judge_foam_maps, foam_.texels());
  }
  frame.sea.foam = foam_.field_around(frame.camera.anchor);
}

}  // namespace spindrift
