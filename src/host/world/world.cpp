#include "host/world/world.h"

#include <memory>
#include <tuple>
#include <utility>

#include "host/coast/coast.h"
#include "host/objects/mesh_tables.h"
#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/sea/sea.h"
#include "host/sea/whitecaps.h"
#include "host/world/air.h"
#include "host/world/hdri_sky.h"

namespace spindrift {
namespace {

template <class Part>
std::shared_ptr<const Part> shared(Part part) {
  return std::make_shared<const Part>(std::move(part));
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

  ocean.wakes = is_unchanged(wake_inputs) ? previous->ocean.wakes : shared(Wakes(scene));

  whitecaps = has_same_sea && is_unchanged([](const SceneDescription& of) { return of.foam; })
                  ? previous->whitecaps
                  : shared(make_whitecaps(scene, ocean.sea->cascades, ocean.sea->repeat_period));

  sky.air = is_unchanged([](const SceneDescription& of) { return std::tie(of.sky.type, of.sky.visibility); })
                ? previous->sky.air
                : shared(make_air(scene.sky));

  if (scene.sky.image) {
    sky.hdri = is_unchanged([](const SceneDescription& of) { return std::tie(of.sky.image, of.sky.rotation); })
                   ? previous->sky.hdri
                   : shared(extract_sun(*scene.sky.image, scene.sky.rotation));
  }

  meshes = is_unchanged([](const SceneDescription& of) { return mesh_inputs(of.objects); })
               ? previous->meshes
               : shared(MeshTables(scene.objects));
}

}  // namespace spindrift
