// A scene with all that is prepared from it on the host. It never changes, so any number of renderers may share it.
#pragma once

#include <memory>

#include "host/objects/mesh_tables.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/whitecaps.h"
#include "host/world/ocean.h"
#include "host/world/prepared_sky.h"

namespace spindrift {

struct SunPosition {
  double elevation, azimuth;  // degrees
};

struct World {
  SceneDescription scene;
  Ocean ocean;
  std::shared_ptr<const Whitecaps> whitecaps;
  PreparedSky sky;
  std::shared_ptr<const MeshTables> meshes;

  // Each part whose inputs are the same as in `previous` is shared with it, and not prepared again.
  explicit World(SceneDescription checked, const World* previous = nullptr);

  [[nodiscard]] SunPosition sun(const Instant& instant) const {
    return sky.hdri ? SunPosition{sky.hdri->sun_elevation, sky.hdri->sun_azimuth}
                    : SunPosition{scene.sun.elevation.at(instant), scene.sun.azimuth.at(instant)};
  }
};

}  // namespace spindrift
