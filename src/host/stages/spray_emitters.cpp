#include "host/stages/spray_emitters.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "host/frame/cell_blocks.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/noise/random.h"
#include "host/objects/hull_spray.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/sea/sea.h"
#include "host/simulation/wave_history.h"
#include "host/world/ocean.h"
#include "host/world/spray_sources.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/spray/births.h"
#include "kernels/spray/breakers.h"
#include "kernels/spray/emit_hull_spray.h"
#include "kernels/spray/emit_lips.h"
#include "kernels/spray/emit_rollers.h"
#include "kernels/spray/emit_spray.h"
#include "kernels/spray/lives.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_cells.h"
#include "kernels/spray/sprite.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

constexpr double kRollerLife = 0.7;                             // s; taste
constexpr double kLeastHeap = 0.01, kFinestEmitterCell = 0.03;  // m; taste
// Room for any camera, so that a moving one allocates nothing.
constexpr std::size_t kRollerBlocks = 8000, kMostBlocks = 60'000;

// Periods of about this length, of which a whole number fill the sea's repeat period.
struct Lattice {
  long count;
  double step;  // s

  Lattice(const Sea& sea, double preferred)
      : count(std::max(std::lround(sea.repeat_period / preferred), 1L)),
        step(sea.repeat_period / static_cast<double>(count)) {}

  [[nodiscard]] int wrapped(long index) const { return static_cast<int>((index % count + count) % count); }
};

// In metres, sideways and in height: how far waves move the water that throws spray. It is not a strict bound.
Vec2d wave_reach(const FrameState& frame, const SpraySources& sources) {
  const Sea& sea = *frame.world.ocean.sea;
  constexpr double kSideways = 0.7;
  const double height = 3 * sea.height_deviation + sources.surf_height + sources.hero_crest;
  return {kSideways * sea.choppiness * height + 2 * sources.surf_height, height};
}

double crest_speed(const SpraySources& sources) {
  const Breakers& breakers = sources.breakers;
  return std::max({std::sqrt(dot(breakers.whitecap_velocity, breakers.whitecap_velocity)),
                   breakers.surf_speed(0.5f * breakers.surf_depth), sources.hero_speed});
}

std::size_t room_for_blocks(const SceneDescription& scene) {
  return crests_may_throw_spray(scene) ? kMostBlocks : kRollerBlocks;
}

}  // namespace

bool SprayEmitters::may_have_mist(const SceneDescription& scene) {
  return crests_may_throw_spray(scene) || std::ranges::any_of(scene.objects, &SceneObject::may_throw_spray);
}

std::size_t SprayEmitters::bytes_needed(const MemoryQuery& job) {
  const SceneDescription& scene = job.scene;

  const std::size_t hulls = std::ranges::count_if(scene.objects, &SceneObject::may_throw_spray);
  return 2 * (room_for_blocks(scene) * sizeof(CellBlock) + hulls * WaveHistory::kSlots * sizeof(HullStep)) +
         (may_have_mist(scene)
              ? WaveHistory::bytes_needed(scene, job.cascade_count, crests_may_throw_spray(scene) || scene.sea_tracks)
              : 0);
}

SprayEmitters::CellRun SprayEmitters::add_cells(const FrameState& frame, const CellQuery& query, const char* purpose) {
  const auto first = static_cast<int>(planned_blocks_.size());
  select_cell_blocks(query, frame.camera, usual_picture(frame.world.scene),
                     hash_key(frame.world.ocean.sea->seed, purpose), planned_blocks_);
  return {first, static_cast<int>(planned_blocks_.size()) - first,
          cell_lod(query, frame.camera, usual_picture(frame.world.scene))};
}

// The sizes of cells are in heights of the heap, and all are taste.
void SprayEmitters::plan_rollers(const FrameState& frame, const SpraySources& sources) {
  const double heap = sources.highest_heap();
  if (heap < kLeastHeap) return;
  const Vec2d travel{0.5 * kRollerLife * crest_speed(sources), 1.5 * heap};
  const Vec2d waves = wave_reach(frame, sources);
  rollers_ = add_cells(frame,
                       {.fineness = 130,
                        .finest = std::max(sources.lowest_heap() / 12.0, kFinestEmitterCell),
                        .coarsest = 8 * heap,
                        .nested = 1.5 * heap,
                        .reach = waves + travel},
                       "rollers");
  const double surf = sources.surf_height;
  if (surf == 0) return;
  lips_ = add_cells(frame,
                    {.fineness = 200,
                     .finest = std::max(surf / 16, kFinestEmitterCell),
                     .coarsest = 2 * surf,
                     .reach = waves + Vec2d{travel.x + 2 * surf, 0}},
                    "lips");
}

void SprayEmitters::plan_crests(const FrameState& frame, const SpraySources& sources, LatticeTime& then) {
  const double heap =
      std::max({sources.spume > 0 ? sources.breakers.whitecap_height : 0, sources.surf_height, sources.hero_height});
  if (heap < kLeastHeap) return;
  const double age = std::max(then.age, 0.0);
  const Vec2d waves = wave_reach(frame, sources);
  // Of a crest's speed. Surf and hero waves run in any direction, so they only widen the reach.
  constexpr double kSurfSpread = 1.2, kWhitecapSpread = 0.3;
  const bool has_surf = sources.surf_height > 0 || sources.hero_height > 0;
  const double run = (has_surf ? kSurfSpread : kWhitecapSpread) * crest_speed(sources) * (age + WaveHistory::kStep);
  if (then.youngest < kSplashLife) {
    then.splashes = add_cells(frame,
                              {.fineness = 130,
                               .finest = std::max(heap / 8, 2 * kFinestEmitterCell),
                               .coarsest = 2 * heap,
                               .drift = has_surf ? Vec2d{} : convert<double>(sources.breakers.whitecap_velocity) * age,
                               .reach = waves + Vec2d{run, 2 * heap}},
                              "splashes");
  }
  if (then.youngest < kMistLife) {
    constexpr double kWindSpread = 0.35;
    const Vec2d drift = convert<double>(horizontal(then.wind)) * age;
    const double spread = kWindSpread * std::sqrt(dot(drift, drift)) + 3 * heap;
    then.mist = add_cells(frame,
                          {.fineness = 60,
                           .finest = 1.2 * heap,
                           .coarsest = 32 * heap,
                           .drift = drift,
                           .reach = waves + Vec2d{run + spread, spread}},
                          "mist");
  }
}

std::optional<WaterlineOutline> SprayEmitters::outline_of(const SceneObject& hull, const Instant& instant,
                                                          HeldOutline& held) {
  const RestPose pose = hull.rest_pose(instant);
  const double level = pose.waterline - pose.position.y;
  if (held.model != hull.model->hash || held.scale != pose.scale || held.level != level || held.bow != hull.bow)
    held = {hull.model->hash, pose.scale, level, hull.bow, waterline_outline(hull, pose)};
  return held.outline;
}

void SprayEmitters::plan_hulls(const FrameState& frame, LatticeTime& then) {
  constexpr float kPerBeamSquared = 0.3f;  // particles a step, for a beam of one pixel in 1280; taste
  constexpr float kLeast = 40, kBudget = 5000;
  const SceneDescription& scene = frame.world.scene;
  const View& view = frame.camera.view;
  then.first_hull = static_cast<int>(planned_hulls_.size());
  float sum = 0;
  const bool may_slam =
      then.youngest < kHullSprayLife && std::ranges::any_of(scene.objects, [](const SceneObject& object) {
        return object.inertia && object.may_throw_spray();
      });
  // Counted from frame 1, so that each frame asks about the very same instant.
  const Instant first = scene.instant(1);
  const std::vector<double> slams = may_slam ? frame.surface_query.slams(scene.later(first, then.time - first.time))
                                             : std::vector<double>(scene.objects.size());
  for (std::size_t i = 0; i < scene.objects.size() && then.youngest < kHullSprayLife; ++i) {
    const SceneObject& object = scene.objects[i];
    if (!object.may_throw_spray()) continue;
    const Instant birth = object.later(frame.instant, -then.age);
    const std::optional<WaterlineOutline> outline = outline_of(object, birth, outlines_[i]);
    std::optional<HullStep> step = outline ? hull_step(object, *outline, birth, frame.camera.anchor) : std::nullopt;
    if (!step) continue;
    const Vec3f offset = level_vector(step->stem - step->forward * (0.5f * step->length)) - view.eye;
    const float pixels = step->beam * view.projection.scale * min(1280 / to_float(usual_picture(scene).width), 1.0f) /
                         view.projection.divisor(sqrt(dot(offset, offset)) + step->beam);
    step->count = clamp(kPerBeamSquared * square(pixels), kLeast, kBudget);
    step->slam = static_cast<float>(slams[i]);
    step->seed = static_cast<int>(hash_key(frame.world.ocean.sea->seed, object.name));
    sum += step->count - kLeast;
    planned_hulls_.push_back(*step);
  }
  then.hull_count = static_cast<int>(planned_hulls_.size()) - then.first_hull;
  for (HullStep& step : std::span(planned_hulls_).subspan(then.first_hull)) {
    step.count = kLeast + (step.count - kLeast) * kBudget / max(sum, kBudget);
    then.most_particles = max(then.most_particles, (to_int(step.count) / 64 + 1) * 64);
  }
}

bool SprayEmitters::plan(const FrameState& frame, const SpraySources& sources) {
  const Sea& sea = *frame.world.ocean.sea;
  planned_blocks_.clear();
  planned_hulls_.clear();
  lattice_.clear();
  rollers_ = lips_ = {};
  if (!frame.world.scene.has_white_water()) return false;
  outlines_.resize(frame.world.scene.objects.size());
  plan_rollers(frame, sources);
  const double step = Lattice(sea, WaveHistory::kStep).step;
  const double now = sea.clock(frame.instant.time);
  const double laps = std::round((frame.instant.time - now) / sea.repeat_period) * sea.repeat_period;  // s
  const long latest = std::lround(now / step);
  // In a loop shorter than a fifth of a second, the slots would not span a life, and nothing is thrown.
  const bool spans_a_life = step * WaveHistory::kSlots > kMistLife;
  for (long index = latest; spans_a_life && index > latest - WaveHistory::kSlots; --index) {
    const double age = now - static_cast<double>(index) * step;
    LatticeTime then{index,
                     static_cast<double>(index) * step + laps,
                     age,
                     age - 0.5 * step,
                     wind_on_spray(sea, frame.instant.time - age, frame.instant.time),
                     {},
                     {},
                     0,
                     0,
                     0};
    plan_crests(frame, sources, then);
    plan_hulls(frame, then);
    if (then.splashes.count + then.mist.count + then.hull_count > 0) lattice_.push_back(then);
  }
  return !planned_blocks_.empty() || !planned_hulls_.empty();
}

void SprayEmitters::emit(const FrameState& frame, const SpraySources& sources, const SpriteProjector& projector) {
  const World& world = frame.world;
  const Sea& sea = *world.ocean.sea;
  const auto amount = static_cast<float>(world.scene.spray.amount);
  blocks_.reserve(room_for_blocks(world.scene));
  hulls_.reserve(WaveHistory::kSlots * std::ranges::count_if(world.scene.objects, &SceneObject::may_throw_spray));
  blocks_.send(planned_blocks_);
  hulls_.send(planned_hulls_);
  const Lattice cycles(sea, kRollerLife);
  const double turns = sea.clock(frame.instant.time) / cycles.step;
  const Lives lives{cycles.wrapped(static_cast<long>(std::floor(turns))), static_cast<int>(cycles.count),
                    static_cast<float>(turns - std::floor(turns)), static_cast<float>(cycles.step)};
  const VisibleSea& now = frame.sea;
  device_.run(EmitRollers{cells_of(rollers_), now.waves, now.foam, sources.breakers, sources.wash_height,
                          min(amount, 1.0f), lives, projector});
  device_.run(EmitLips{cells_of(lips_), now.waves, now.foam, sources.breakers,
                       min(amount, 1.0f) * min(now.foam.amount, 1.0f), lives, projector});
  if (lattice_.empty()) return;

  if (!history_) {
    const auto coarse =
        sea.resolution <= WaveHistory::kResolution ? world.ocean.sea : tbb::this_task_arena::isolate([&] {
          return make_coarse_ocean(world.scene, WaveHistory::kResolution, world.ocean.wakes).sea;
        });
    history_.emplace(device_, coarse, sources.spume > 0 || sea.keyed ? world.whitecaps : nullptr, world.ocean.focused);
  }
  history_->look_from(frame.camera.anchor, frame.instant.time, frame.sea.waves, frame.sea.foam);
  const Lattice times(sea, WaveHistory::kStep);
  for (const LatticeTime& then : lattice_) {
    const WaveHistory::Past past =
        history_->at(then.index, sea.loops ? times.wrapped(then.index) * times.step : then.time);
    const Births births{past.waves,
                        static_cast<float>(then.age),
                        static_cast<float>(times.step),
                        static_cast<int>(hash_combine(0, times.wrapped(then.index))),
                        then.wind,
                        amount};
    device_.run(
        EmitSpray{cells_of(then.splashes), births, past.foam, sources.breakers, sources.spume, false, projector});
    device_.run(EmitSpray{cells_of(then.mist), births, past.foam, sources.breakers, sources.spume, true, projector});
    device_.run(EmitHullSpray{hulls_.data() + then.first_hull, then.hull_count, then.most_particles, births,
                              sources.breakers.gravity, projector});
  }
}

}  // namespace spindrift
