// How a hull with inertia answers the sea, as far as its shape tells.
#pragma once

#include "host/objects/floating.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"
#include "kernels/objects/hull_response.h"

namespace spindrift {

// A dynamic float at an instant.
class DynamicHull {
 public:
  DynamicHull(const SceneObject& object, const Instant& instant, double gravity);

  [[nodiscard]] const RestPose& rest_pose() const { return rest_pose_; }
  [[nodiscard]] Vec2d centre() const { return horizontal(rest_pose_.position) + rest_pose_.centre; }
  // Each is of heave, pitch and roll.
  [[nodiscard]] const Vec3d& periods() const { return periods_; }
  [[nodiscard]] const Vec3d& damping() const { return damping_; }

  [[nodiscard]] HullOscillators oscillators() const;
  // In rad/m. It keeps under 0.1% of any shorter wave.
  [[nodiscard]] double highest_wave_number() const;

  // Adds to the waves' effect what its speed and its turning do.
  [[nodiscard]] HullMotion motion(const HullResponse<double>& waves) const;
  // In m/s: by how much the water climbs the bow faster than it can part it.
  [[nodiscard]] double slam(const HullResponse<double>& waves) const;

 private:
  RestPose rest_pose_;
  double gravity_;
  double keel_;           // m above the mesh's origin
  double length_, beam_;  // m, at the waterline
  double draft_;          // m, the mean under the waterplane
  Vec3d periods_{}, damping_{};
  Vec2d velocity_;
  double sideways_acceleration_;  // m/s^2, to starboard
};

}  // namespace spindrift
