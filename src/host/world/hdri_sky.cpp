#include "host/world/hdri_sky.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/base/angles.h"
#include "host/io/hdr_image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/panorama.h"

namespace spindrift {

Panorama HdriSky::panorama(const Extent& size, const Quad<float>* texels) const {
  return {texels, size.width, size.height, static_cast<float>(std::fmod(rotation, 360) / 360)};
}

HdriSky extract_sun(const HdrImage& image, double rotation) {
  HdriSky sky{image.downsampled(kLargestSunless.width, kLargestSunless.height), rotation, 0, 0, {}, 0};
  std::vector<Quad<float>>& texels = sky.sunless.texels;
  const int width = sky.sunless.width;
  const int height = sky.sunless.height;
  const auto direction = [&](int i) {
    const int row = i / width;
    return toward(rotation + 360 * ((i % width + 0.5) / width - 0.5), 90 * (1 - (row + 0.5) / height));
  };
  const auto brightness = [](const Quad<float>& texel) { return luminance(xyz(texel)); };
  const auto peak = static_cast<int>(std::ranges::max_element(texels, {}, brightness) - texels.begin());
  const Vec3d toward_peak = direction(peak);

  // Taste: the sun is whatever exceeds a threshold set by the ring of sky around the brightest texel.
  constexpr int kSunSearchRadius = 3;       // degrees
  constexpr double kMinSearchRadius = 1.5;  // texels
  constexpr int kRingRadius = 2;            // search radii
  constexpr int kThresholdOverRing = 3;     // times the ring's upper quartile
  const double radius = std::max(radians(kSunSearchRadius), kMinSearchRadius * kTurn / width);
  std::vector<int> disc;
  std::vector<float> ring{0};
  for (int i = 0; i < width * height; ++i) {
    const double cosine = dot(direction(i), toward_peak);
    if (cosine > std::cos(radius)) {
      disc.push_back(i);
    } else if (cosine > std::cos(kRingRadius * radius)) {
      ring.push_back(brightness(texels[i]));
    }
  }
  std::ranges::sort(ring);
  const float threshold = kThresholdOverRing * ring[ring.size() * 3 / 4];

  Vec3d moment = toward_peak * 1e-30;
  double power = 1e-30;
  for (const int i : disc) {
    if (brightness(texels[i]) <= threshold) continue;
    const Vec3f clamped = xyz(texels[i]) * (threshold / brightness(texels[i]));
    const double solid_angle = std::sqrt(1 - square(direction(i).y)) * square(kTurn) / (4.0 * width * height);
    const Vec3f excess = (xyz(texels[i]) - clamped) * static_cast<float>(solid_angle);
    sky.sun_irradiance = sky.sun_irradiance + excess;
    moment = moment + direction(i) * static_cast<double>(luminance(excess));
    power += luminance(excess);
    texels[i] = as_quad(clamped);
  }
  const double length = std::sqrt(dot(moment, moment));
  sky.sun_elevation = degrees(std::asin(moment.y / length));
  sky.sun_azimuth = bearing_along(horizontal(moment));
  sky.sun_variance = static_cast<float>(std::max(1 - length / power, 0.0));
  return sky;
}

}  // namespace spindrift
