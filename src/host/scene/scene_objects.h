// A scene's objects and ripples.
#pragma once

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
  double waterline;  // m above the mesh's origin
  double draft;      // 0 if it is clear of the water, or wholly under it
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

  [[nodiscard]] RestPose rest_pose(const Instant& instant) const;
  [[nodiscard]] bool may_throw_spray() const { return has_wake && !position.axes[0].is_constant(); }
  [[nodiscard]] Instant later(const Instant& instant, double seconds) const {
    return {instant.frame + seconds * frames_per_second, instant.time + seconds};
  }
  bool operator==(const SceneObject&) const = default;
};

struct Ripple {
  Vec2d position;
  double time, radius, height;
  bool operator==(const Ripple&) const = default;
};

}  // namespace spindrift
