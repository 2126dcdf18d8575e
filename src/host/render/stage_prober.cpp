#include "host/render/stage_prober.h"

#include <span>
#include <vector>

#include "host/simulation/water_sampler.h"
#include "host/stages/foam_stage.h"
#include "host/stages/wake_stage.h"
#include "host/stages/wave_stage.h"
#include "host/waves/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"

namespace spindrift {

std::vector<WaterSample> StageProber::sample(const World& world, double time, std::span<const Vec2d> points,
                                             bool wants_velocity) {
  WaterSimulations water{time, renderer_.stage<WaveStage>().simulation(), renderer_.stage<WakeStage>().simulation(),
                         renderer_.stage<FoamStage>().simulation(), nullptr};
  if (ocean_ != world.ocean) velocities_.reset();
  ocean_ = world.ocean;
  if (wants_velocity) {
    if (!velocities_) velocities_.emplace(renderer_.device(), ocean_, Quantity::kVelocity);
    water.velocities = &*velocities_;
    if (velocities_->wakes.time() != time) {
      water.waves.go_to(time, &velocities_->waves);
      velocities_->wakes.go_to(time);
    }
  }
  if (water.waves.time() != time) water.waves.go_to(time);
  if (water.wakes.time() != time) water.wakes.go_to(time);
  if (water.foam.time() != time) water.foam.go_to(time);
  std::vector<WaterSample> samples = sampler_.sample(water, points, WaterSampler::Points::kPlaces);
  renderer_.device().wait();  // with no points, nothing else has
  return samples;
}

}  // namespace spindrift
