// Refuses a camera that is inside the ground, however it is placed. All of these throw InputError.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "host/coast/terrain.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/world/world.h"

namespace spindrift {

// Whether it follows the surface or a floating object. Checking such a camera near the ground takes each frame's waves.
bool camera_rides_waves(const SceneDescription& scene);

// In all the scene's frames, or only at these instants.
void require_camera_above_ground(const World& world);
void require_camera_above_ground(const World& world, std::span<const Instant> instants);

// The same for one scene after another, such as the rows of a table. It prepares a world only for those in doubt.
class CameraClearance {
 public:
  void require(const SceneDescription& scene);

 private:
  std::optional<SceneDescription> terrain_scene_;  // which `terrain_` was made from
  std::optional<Terrain> terrain_;
  std::unique_ptr<const World> world_;
};

}  // namespace spindrift
