// A scene with all that is worked out from it once, which any number of renderers share. Only the preview changes one,
// between pictures: its camera, sun, exposure and size, on which nothing here depends.
#pragma once

#include "host/objects/mesh_tables.h"
#include "host/render/air.h"
#include "host/render/gauge.h"
#include "host/render/photographed_sky.h"
#include "host/sea/sea.h"

namespace spindrift {

struct SunPlace {
  double elevation, azimuth;  // degrees
};

struct World {
  Scene scene;
  Sea sea;
  Air air;
  std::optional<PhotographedSky> photograph;
  MeshTables meshes{scene.objects};

  explicit World(Scene checked) : scene(std::move(checked)), sea(make_sea(scene)), air(make_air(scene.sky)) {
    find_sun();
  }

  // Takes from `other` what their skies have in common.
  World(Scene checked, const World& other)
      : scene(std::move(checked)),
        sea(make_sea(scene)),
        air(scene.sky.type == other.scene.sky.type && scene.sky.visibility == other.scene.sky.visibility
                ? other.air
                : make_air(scene.sky)) {
    find_sun();
  }

  [[nodiscard]] SunPlace sun(const Instant& instant) const {
    return photograph ? SunPlace{photograph->sun_elevation, photograph->sun_azimuth}
                      : SunPlace{scene.sun.elevation.at(instant), scene.sun.azimuth.at(instant)};
  }
  [[nodiscard]] Camera camera(const Pass& pass) const {
    return place_camera(scene, sea, pass, gauge_.mount(scene, sea, pass.instant));
  }
  [[nodiscard]] Viewpoint viewpoint(const Instant& instant) const {
    return viewpoint_at(scene, instant, gauge_.mount(scene, sea, instant));
  }
  [[nodiscard]] std::vector<ObjectPose> poses(const Instant& instant) const {
    return gauge_.poses(scene, sea, instant);
  }

 private:
  Gauge gauge_;

  void find_sun() {
    if (scene.sky.picture) photograph = lift_sun(*scene.sky.picture, scene.sky.rotation);
  }
};

}  // namespace spindrift
