// An HDR environment map, with its sun extracted as a directional light.
#pragma once

#include "host/io/hdr_image.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/panorama.h"

namespace spindrift {

inline constexpr Extent kLargestSunless{1024, 256};

struct HdriSky {
  HdrImage sunless;  // downsampled, for reflections and metering
  double rotation;   // degrees
  double sun_elevation, sun_azimuth;
  Vec3f sun_irradiance;  // zero if no spot stands out
  float sun_variance;    // of its direction along one axis, in square radians

  [[nodiscard]] Panorama panorama(const Extent& size, const Quad<float>* texels) const;
};

HdriSky extract_sun(const HdrImage& image, double rotation);

}  // namespace spindrift
