// The water at the camera and under objects. It is found on the host, so that every back end has the same camera and
// poses, and none waits for them.
#pragma once

#include <memory>

#include "host/objects/floating.h"
#include "host/render/camera.h"

namespace spindrift {

// From any thread. Every call must be given the same sea, and scenes with the same waves and objects.
class Gauge {
 public:
  static constexpr int kFineEnough = 256;  // of sea.resolution: more only adds ripples

  Gauge();
  Gauge(Gauge&& other) noexcept;
  ~Gauge();

  // It costs nothing for a camera that no wave could reach and that follows nothing.
  [[nodiscard]] CameraMount mount(const Scene& scene, const Sea& sea, const Instant& instant) const;
  [[nodiscard]] std::vector<ObjectPose> poses(const Scene& scene, const Sea& sea, const Instant& instant) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spindrift
