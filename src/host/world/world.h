// A scene with all that is prepared from it on the host. It never changes, so any number of renderers may share it.
#pragma once

#include <memory>

#include "host/objects/mesh_tables.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/whitecaps.h"
#include "host/world/ocean.h"
#include "host/world/prepared_sky.h"
#include "host/world/solar_position.h"

namespace spindrift {

struct World {
  SceneDescription scene;
  Ocean ocean;
  std::shared_ptr<const Whitecaps> whitecaps;
  PreparedSky sky;
  std::shared_ptr<const MeshTables> meshes;

  // Each part whose inputs are the same as in `previous` is shared with it, and not prepared again.
  explicit World(SceneDescription checked, const World* previous = nullptr);
  // With the keyed weather of one time. It may share parts with that of an `earlier` time.
  World(const World& whole, double time, const World* earlier = nullptr);

  [[nodiscard]] SunPosition sun(const Instant& instant) const;
};

}  // namespace spindrift
