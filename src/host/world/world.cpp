#include "host/world/world.h"

#include <memory>
#include <tuple>
#include <utility>

#include "host/coast/coast.h"
#include "host/objects/mesh_tables.h"
#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/waves/focused_waves.h"
#include "host/waves/focusing.h"
#include "host/world/air.h"
#include "host/world/hdri_sky.h"
#include "host/world/ocean.h"
#include "host/world/solar_position.h"

namespace spindrift {
namespace {

template <class Part>
std::shared_ptr<const Part> shared(Part part) {
  return std::make_shared<const Part>(std::move(part));
}

auto air_inputs(const SceneDescription& scene) {
  return std::tie(scene.sky.type, scene.sky.visibility, scene.sky.rain);
}

FocusedWaves focus_on(const SceneDescription& scene, const Ocean& ocean) {
  constexpr int kResolution = 256;  // the most FFT points a side: more only add ripples
  check_focused_waves(scene, ocean.coast.get());
  const Ocean coarse = scene.sea.resolution > kResolution ? make_coarse_ocean(scene, kResolution, nullptr) : ocean;
  return focus_waves(scene, {coarse.sea, coarse.coast});
}

}  // namespace

World::World(SceneDescription checked, const World* previous) : scene(std::move(checked)), sky{scene.sky, {}, {}} {
  const auto is_unchanged = [&](const auto& inputs_of) {
    return previous != nullptr && inputs_of(previous->scene) == inputs_of(scene);
  };

  const bool has_same_sea = is_unchanged(sea_inputs);
  ocean.sea = has_same_sea ? previous->ocean.sea : shared(make_sea(scene));

  if (scene.seabed && has_same_sea && previous->ocean.coast && is_unchanged(coast_inputs)) {
    ocean.coast = previous->ocean.coast;
  } else if (scene.seabed) {
    ocean.coast = shared(make_coast(scene, *ocean.sea));
  }

  if (has_same_sea && previous->ocean.coast == ocean.coast && previous->scene.focused_waves == scene.focused_waves) {
    ocean.focused = previous->ocean.focused;
  } else if (!scene.focused_waves.empty()) {
    ocean.focused = shared(focus_on(scene, ocean));
  }

  ocean.wakes = is_unchanged(wake_inputs) ? previous->ocean.wakes : shared(Wakes(scene));

  whitecaps = has_same_sea && is_unchanged([](const SceneDescription& of) { return of.foam; })
                  ? previous->whitecaps
                  : shared(make_whitecaps(scene, *ocean.sea));

  sky.air = is_unchanged(air_inputs) ? previous->sky.air : shared(make_air(scene.sky));

  if (scene.sky.image) {
    sky.hdri = is_unchanged([](const SceneDescription& of) { return std::tie(of.sky.image, of.sky.rotation); })
                   ? previous->sky.hdri
                   : shared(extract_sun(*scene.sky.image, scene.sky.rotation));
  }

  meshes = is_unchanged([](const SceneDescription& of) { return mesh_inputs(of.objects); })
               ? previous->meshes
               : shared(MeshTables(scene.objects));
}

World::World(const World& whole, double time, const World* earlier)
    : scene(whole.scene.at(time)),
      ocean(whole.ocean),
      whitecaps(whitecaps_at(whole.whitecaps, time)),
      sky{scene.sky, {}, whole.sky.hdri},
      meshes(whole.meshes) {
  ocean.sea = sea_at(whole.ocean.sea, time);
  for (const World* other : {&whole, earlier}) {
    if (other != nullptr && air_inputs(other->scene) == air_inputs(scene)) sky.air = other->sky.air;
  }
  if (!sky.air) sky.air = shared(make_air(scene.sky));
}

SunPosition World::sun(const Instant& instant) const {
  if (sky.hdri) return {sky.hdri->sun_elevation, sky.hdri->sun_azimuth};
  if (scene.sun.date) return solar_position(*scene.sun.date + instant.time, scene.sun.place.x, scene.sun.place.y);
  return {scene.sun.elevation.at(instant), scene.sun.azimuth.at(instant)};
}

}  // namespace spindrift
