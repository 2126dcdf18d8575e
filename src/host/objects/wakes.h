// A scene's wakes and ripples, as the moving pressure sources of kernels/wakes/wake_maps.h.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"
#include "kernels/wakes/wake_field.h"
#include "kernels/wakes/wake_maps.h"

namespace spindrift {

struct WakeSources {
  std::vector<Vec2d> centres;      // in the world
  std::vector<WakePatch> patches;  // with no centre, which depends on the anchor
  std::vector<WakeSource> sources;
  std::vector<PathSegment> segments;
};

class Wakes {
 public:
  explicit Wakes(const SceneDescription& scene);

  // A wake's source is its object's index; a ripple's is past every such index.
  [[nodiscard]] WakeSources at(double time) const;

  [[nodiscard]] int count() const { return static_cast<int>(hulls_.size() + ripples_.size()); }
  [[nodiscard]] bool disturbs_others_than(int object) const {
    return count() > 1 || !ripples_.empty() || (count() == 1 && hulls_[0].number != object);
  }
  [[nodiscard]] int map_size() const { return map_size_; }
  [[nodiscard]] double gravity() const { return gravity_; }
  [[nodiscard]] double highest() const { return highest_; }          // m
  [[nodiscard]] double wash_height() const { return wash_height_; }  // m, of the white water astern of the largest hull

 private:
  struct Hull {
    SceneObject object;
    int number;
    double tile;      // m
    double speed;     // m/s, the maximum
    double duration;  // s of path history
    double height;    // m, the approximate height of its waves
    double setback;   // m: see WakeSource
  };

  void add_hull(const SceneObject& object, int number);
  void add_wake(const Hull& hull, double time, WakeSources& wakes) const;
  void add_ripple(const Ripple& ripple, double time, WakeSources& wakes) const;

  std::vector<Hull> hulls_;
  std::vector<Ripple> ripples_;
  Instant first_frame_;
  std::optional<double> loop_;
  double gravity_ = 0;
  double highest_ = 0;
  double wash_height_ = 0;
  int map_size_ = 0;
};

// All of a scene that Wakes reads.
inline auto wake_inputs(const SceneDescription& scene) {
  return std::tie(scene.objects, scene.ripples, scene.time, scene.sea.gravity, scene.sea.resolution);
}

}  // namespace spindrift
