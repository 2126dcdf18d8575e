// A scene's objects and ripples.
#pragma once

#include <ImathQuat.h>

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "host/io/model.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {

// An object's pose as its keys give it, before any wave moves it.
struct RestPose {
  Vec3d position;
  Vec3d scale;
  double heading;  // degrees, of the bow
  double speed;    // m/s of scene time
  Vec2d centre;    // of its footprint, relative to its position
  double length, beam;
  double waterline;       // m above the mesh's origin
  double draft;           // 0 if it is clear of the water, or wholly under it
  Imath::Quatd attitude;  // its pitch and roll, which turn it after its heading has
};

// Each is of heave, pitch and roll, and is unset to follow from the hull.
struct Inertia {
  std::optional<Vec3d> periods;  // s
  std::optional<Vec3d> damping;  // shares of critical
  bool operator==(const Inertia&) const = default;
};

struct SceneObject {
  std::string name, category;
  bool has_default_category;  // its mesh's name
  std::shared_ptr<const Model> model;
  VectorTrack position, scale;
  std::optional<Track> heading, draft;
  std::optional<VectorTrack> colour;
  double bow;  // degrees: the bow's bearing in mesh space
  bool floats, has_wake;
  double frames_per_second;  // of scene time; 0 if time is frozen
  Track pitch = {}, roll = {};
  std::optional<RotationTrack> rotation = {};  // of a tracked mesh, in place of its heading, pitch and roll
  std::optional<Inertia> inertia = {};         // of a float whose motion is dynamic
  bool has_growing_path = false;               // which a program gives step by step
  bool is_holdout = false;

  [[nodiscard]] RestPose rest_pose(const Instant& instant) const;
  // In m/s: the mean over a second, so that it is smooth where the path has a keyframe.
  [[nodiscard]] Vec2d smooth_velocity(const Instant& instant) const;
  // From the mesh's own axes to a hull's, in which the bow is toward -z.
  [[nodiscard]] Imath::Quatd mesh_to_hull() const;
  [[nodiscard]] Imath::Quatd hull_to_world(const Imath::Quatd& mesh_to_world) const {
    return mesh_to_world * mesh_to_hull().inverse();
  }
  [[nodiscard]] bool follows_surface() const { return floats && !inertia; }
  [[nodiscard]] bool may_throw_spray() const { return has_wake && !position.axes[0].is_constant(); }
  [[nodiscard]] Instant later(const Instant& instant, double seconds) const {
    return {instant.frame + seconds * frames_per_second, instant.time + seconds};
  }
  bool operator==(const SceneObject&) const = default;
};

// Angles are in degrees. This turns a hull's axes to the world's.
Imath::Quatd turn_to_heading(double heading);
// This then raises the bow, and lowers the starboard side.
Imath::Quatd pitch_and_roll(double heading, double pitch, double roll);

struct Ripple {
  Vec2d position;
  double time, radius, height;
  bool operator==(const Ripple&) const = default;
};

}  // namespace spindrift
