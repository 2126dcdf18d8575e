#include "host/scene/optics.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "kernels/film/lens.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

double pixel_scale(const CameraSettings& camera, const SceneDescription::Output& output, const Instant& instant) {
  const double size = camera.lens_size.at(instant);
  if (camera.lens == CameraSettings::Lens::kOrthographic) return output.width / size;
  if (camera.lens == CameraSettings::Lens::kFocalLength) return output.width * size / camera.sensor_width;
  const int pixels = camera.lens == CameraSettings::Lens::kVerticalFov ? output.height : output.width;
  return camera.lens_type == LensType::kFisheye ? pixels / radians(size) : 0.5 * pixels / std::tan(radians(size) / 2);
}

// A calibration's polynomial may turn back, past the part of the picture that its target covered. This is the radius
// at which it has all but stopped growing.
double unfolded_radius(const Distortion<double>& d) {
  constexpr double kLeastSlope = 0.05, kWidest = 6, kStep = 1.0 / 256;  // taste
  double radius = kStep;
  const auto slope = [&](double r2) { return 1 + r2 * (3 * d.k1 + r2 * (5 * d.k2 + r2 * 7 * d.k3)); };
  while (radius < kWidest && slope(square(radius + kStep)) > kLeastSlope) radius += kStep;
  return radius;
}

}  // namespace

LensModel Optics::model(const PixelRect& window) const {
  const auto [k1, k2, p1, p2, k3] = distortion;
  const auto single = [](double value) { return static_cast<float>(value); };
  const bool is_bent = distortion != Distortion<double>{};
  constexpr double kUnbounded = 1e3;
  return {type,
          convert<float>(scale),
          convert<float>(centre + convert<double>(Vec2{window.x, window.y})),
          {single(k1), single(k2), single(p1), single(p2), single(k3)},
          single(type == LensType::kFisheye ? image_circle
                 : is_bent                  ? unfolded_radius(distortion)
                                            : kUnbounded)};
}

Extent usual_picture(const SceneDescription& scene) {
  constexpr double kWidth = 0.93, kHeight = kWidth * 9 / 16;  // focal lengths, for 50 degrees
  if (scene.camera.lens_type == LensType::kPinhole) return {scene.output.width, scene.output.height};
  const double scale = std::min<double>(optics_of(scene.camera, scene.output, {}).scale.x, scene.output.width);
  return {static_cast<int>(std::ceil(kWidth * scale)), static_cast<int>(std::ceil(kHeight * scale))};
}

Optics optics_of(const CameraSettings& camera, const SceneDescription::Output& output, const Instant& instant) {
  const Vec2d size = convert<double>(Vec2{output.width, output.height});
  if (camera.lens_type == LensType::kEquirectangular)
    return {camera.lens_type, {size.x / kTurn, 2 * size.y / kTurn}, size * 0.5, {}};
  const double scale = pixel_scale(camera, output, instant);
  const Vec2d shift{camera.shift[0].at(instant), camera.shift[1].at(instant)};
  Optics optics{camera.lens_type, {scale, scale}, size * 0.5 + shift * size.x, camera.distortion};
  if (camera.lens_type == LensType::kFisheye)
    optics.image_circle = radians(std::max(camera.lens_size.at(instant), 180.0) / 2);
  if (const auto& calibration = camera.calibration) {
    optics.scale = {calibration->focal_lengths.x * size.x, calibration->focal_lengths.y * size.y};
    optics.centre = {calibration->centre.x * size.x, calibration->centre.y * size.y};
  }
  constexpr double kUnseen = 0.01;  // pixels, across the picture
  if (optics.distortion != Distortion<double>{} || std::abs(optics.scale.y / optics.scale.x - 1) * size.y > kUnseen)
    optics.type = LensType::kDistorted;
  return optics;
}

}  // namespace spindrift
