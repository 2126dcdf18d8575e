#include "host/render/stage_list.h"

#include <array>
#include <memory>
#include <span>

#include "host/frame/stage.h"
#include "host/stages/data_stage.h"
#include "host/stages/defocus_stage.h"
#include "host/stages/download_stage.h"
#include "host/stages/encode_stage.h"
#include "host/stages/film_stage.h"
#include "host/stages/foam_stage.h"
#include "host/stages/ground_stage.h"
#include "host/stages/label_stage.h"
#include "host/stages/lamp_stage.h"
#include "host/stages/lens_stage.h"
#include "host/stages/object_stage.h"
#include "host/stages/particle_stage.h"
#include "host/stages/rain_stage.h"
#include "host/stages/raster_stage.h"
#include "host/stages/shade_stage.h"
#include "host/stages/sky_stage.h"
#include "host/stages/spray_stage.h"
#include "host/stages/vertex_stage.h"
#include "host/stages/wake_stage.h"
#include "host/stages/wave_stage.h"
#include "host/world/world.h"
#include "kernels/device/device.h"

namespace spindrift {
namespace {

template <class S>
struct StageWithInputs final : S {
  typename S::Inputs made_from;

  StageWithInputs(Device& device, const typename S::Inputs& inputs) : S(device, inputs), made_from(inputs) {}
};

template <class S>
void prepare_stage(std::unique_ptr<Stage>& stage, Device& device, const World& world) {
  if constexpr (requires { typename S::Inputs; }) {
    const typename S::Inputs inputs(world);
    if (stage && static_cast<const StageWithInputs<S>&>(*stage).made_from == inputs) return;
    stage.reset();  // first, so that the two never hold memory at once
    stage = std::make_unique<StageWithInputs<S>>(device, inputs);
  } else if (!stage) {
    stage = std::make_unique<S>(device);
  }
}

template <class... S>
constexpr std::array kStageTypes{StageType{S::kName, S::memory_needed, prepare_stage<S>}...};

}  // namespace

// The waves come first, so that a GPU has work while the host picks patches.
std::span<const StageType> stage_types() {
  return kStageTypes<WaveStage, WakeStage, FoamStage, LampStage, SkyStage, RainStage, GroundStage, VertexStage,
                     ObjectStage, RasterStage, ShadeStage, DefocusStage, SprayStage, ParticleStage, LensStage,
                     FilmStage, LabelStage, DataStage, DownloadStage, EncodeStage>;
}

}  // namespace spindrift
