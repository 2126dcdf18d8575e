// What a camera's keys make of its lens at one instant.
#pragma once

#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "kernels/film/lens.h"
#include "kernels/math/vector.h"

namespace spindrift {

// In pixels of the picture, without its overscan. See LensModel.
struct Optics {
  LensType type;
  Vec2d scale, centre;
  Distortion<double> distortion;
  double image_circle = 0;  // a fisheye's, in radians from the axis

  // `corner` is where the picture lies in the pixels that the model is to have.
  [[nodiscard]] LensModel model(const Vec2<int>& corner = {}) const;
};

Optics optics_of(const CameraSettings& camera, const SceneDescription::Output& output, const Instant& instant);

}  // namespace spindrift
