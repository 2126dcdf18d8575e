// What a camera's keys make of its lens at one instant.
#pragma once

#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "kernels/film/lens.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// In pixels of the picture, without its overscan. See LensModel.
struct Optics {
  LensType type;
  Vec2d scale, centre;
  Distortion<double> distortion;
  double image_circle = 0;  // a fisheye's, in radians from the axis

  // Given the picture's window, it is in pixels of the canvas.
  [[nodiscard]] LensModel model(const PixelRect& window = {}) const;
};

// Some detail is sized as a share of the picture, as if through a usual lens. For a panoramic lens, this is the picture
// that a usual one would give with pixels of the same angle. For any other, it is the picture itself.
Extent usual_picture(const SceneDescription& scene);

Optics optics_of(const CameraSettings& camera, const SceneDescription::Output& output, const Instant& instant);

}  // namespace spindrift
