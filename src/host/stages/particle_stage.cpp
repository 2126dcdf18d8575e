#include "host/stages/particle_stage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/camera.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/sea.h"
#include "host/world/daylight.h"
#include "host/world/water.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/drifting_particles.h"
#include "kernels/shading/water_optics.h"
#include "kernels/sky/sky_map.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {
namespace {

struct DriftingKind {
  const char* name;
  double box;      // m
  double density;  // per cubic metre
  float radius;    // m
  Vec3d velocity;  // m/s
  bool is_bubbles;
};

// All taste. Far away only the larger specks show, so they have a larger box.
std::array<DriftingKind, 3> particle_kinds(const SceneDescription& scene) {
  constexpr double kOceanScattering = 0.2, kMostTurbid = 6;  // 1/m, and times that
  constexpr double kFreshWind = 8, kMostBubbly = 4;          // m/s, and times its bubbles
  const double turbidity = std::min(scene.water.scattering.y / kOceanScattering, kMostTurbid);
  const double aeration = std::min(scene.foam.amount * square(scene.wind.speed / kFreshWind), kMostBubbly);
  const Vec3d current = toward(scene.wind_track().axis() + 180, -10) * 0.02;
  return {{{"specks", 4, 110 * turbidity, 0.0008f, current, false},
           {"flakes", 14, 6 * turbidity, 0.0022f, current, false},
           {"bubbles", 9, 30 * aeration, 0.0016f, {0, 0.1, 0}, true}}};
}

ParticleBox box_of(const DriftingKind& kind, const FrameState& frame) {
  const Sea& sea = *frame.world.ocean.sea;
  const auto fixed = [](double boxes) { return fixed_fraction(static_cast<float>(boxes - std::floor(boxes))); };
  // A whole number of boxes in the sea's repeat period.
  const auto drift = [&](double speed) {
    const double boxes = std::round(speed * sea.repeat_period / kind.box);
    return fixed((kind.is_bubbles && speed > 0 ? std::max(boxes, 1.0) : boxes) * sea.clock(frame.instant.time) /
                 sea.repeat_period);
  };
  const Vec3d eye = (convert<double>(frame.camera.view.eye) + Vec3d{frame.camera.anchor.x, 0, frame.camera.anchor.y}) *
                    (1 / kind.box);
  return {static_cast<int>(kind.density * std::pow(kind.box, 3)),
          static_cast<float>(kind.box),
          {fixed(eye.x), fixed(eye.y), fixed(eye.z)},
          {drift(kind.velocity.x), drift(kind.velocity.y), drift(kind.velocity.z)},
          static_cast<int>(hash_key(sea.seed, kind.name)),
          kind.radius,
          kind.is_bubbles};
}

}  // namespace

MemoryNeed ParticleStage::memory_needed(const MemoryQuery& job) {
  // A wave may cover any camera that is low enough.
  constexpr double kAboveMostWaves = 2;  // m
  const std::vector<Track::Key>& heights = job.scene.camera.position.axes[1].keys();
  const bool may_be_wet = job.scene.render.shading == ShadingModel::kPhysical &&
                          std::ranges::min(heights, {}, &Track::Key::value).value < kAboveMostWaves;
  return {may_be_wet ? 3 * job.drawn_pixels() * sizeof(int) + sizeof(Vec3f) : 0, kLowerPictureSize};
}

void ParticleStage::splat(const FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  const Camera& camera = frame.camera;
  const Sky& sky = frame.lighting.sky;
  const Daylight& daylight = frame.lighting.daylight;
  const WaterOptics optics = water_optics(scene.water, sky.sun_direction, sky.sun_irradiance * daylight.sunlit_fraction,
                                          daylight.sky_irradiance);
  if (step_ == 0) {
    constexpr float kMostFineSamples = 64;  // past which the steps grow, so that their sum can't overflow
    const float depth = max(-camera.view.eye.y, 0.0f);
    step_ = (luminance(optics.sunlight_at(depth) + optics.skylight_at(depth)) + 1e-20f) *
            max(to_float(frame.region.samples) / kMostFineSamples, 1.0f) / kParticleSteps;
    sums_.fill_with_zeros(std::size_t{3} * frame.film.rect.width * frame.film.rect.height);
  }
  sway_.resize(1);
  device_.run(FindSway{frame.sea.waves, camera.view.eye, sway_.data()});
  for (const DriftingKind& kind : particle_kinds(scene)) {
    device_.run(SplatParticles{box_of(kind, frame), sway_.data(), camera.view, camera.blur, optics, 1 / step_,
                               frame.sea.visibility, frame.film, sums_.data()});
  }
}

void ParticleStage::run(FrameState& frame) {
  if (!frame.goals.radiance || frame.world.scene.render.shading == ShadingModel::kClassic) return;
  if (frame.sample == 0) step_ = 0;
  if (frame.camera.waterline.is_wet && !frame.camera.dry_object) splat(frame);
  if (!frame.is_last_sample() || step_ == 0) return;
  device_.run(AddParticles{sums_.data(), step_, frame.film});
  if (frame.layers.light_planes > 0) device_.run(CompleteLayers{frame.film, frame.layers, Aov::kBody, nullptr});
}

}  // namespace spindrift
