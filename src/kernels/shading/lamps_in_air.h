// Adds the lamps themselves to the picture, and their glow in haze, fog and rain.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/lamps.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {

struct AddLampsInAir {
  Lamps lamps;
  View view;
  const int* visibility;
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Vec2<F> place = view.film_position(at);
    const PixelRay<F> ray{load(at, row_of(visibility, at.y, film.rect.width)), place, view.ray_through(place)};
    float* inverse_depths = film.row(kInverseDepthPlane, at.y);
    F inverse_depth = load(at, inverse_depths);
    const F depth = film.depth(at);
    const Vec3<F> origin = position_at_depth(view, ray, F(0.0f));
    const F length = distance_along(view, ray, depth);
    Vec3<F> radiance{};
    KERNEL_NO_UNROLL
    for (int i = 0; i < lamps.count; ++i) {
      const Lamp lamp = lamps.list[i];
      const Vec3f in_view = view.to_view(lamp.position - view.eye);
      const F image =
          select(depth > in_view.z - kLampClearance && !ray.is_submerged(), image_of(in_view, place), F(0.0f));
      // Its own depth gives it its own blur, and keeps antialiasing off it.
      if (lamp.intensity.x + lamp.intensity.y + lamp.intensity.z > 0)
        inverse_depth = select(image > 0.0f, F(-inverse_depth_of(in_view.z)), inverse_depth);
      radiance = radiance + lamp.intensity * (image + glow(lamp.position - origin, ray.direction, length, in_view.z));
    }
    film.add(at, select(ray.is_submerged(), Vec3<F>{}, radiance));
    store(at, inverse_depths, inverse_depth);
  }

 private:
  // Radiance per unit of intensity. However few pixels it covers, they share the same light.
  template <class F>
  [[nodiscard]] KERNEL_FN F image_of(const Vec3f& in_view, const Vec2<F>& place) const {
    constexpr float kLeastRadius = 2.0f;  // pixels: the sum over a smaller image would flicker
    const Projection& projection = view.projection;
    if (in_view.z < max(projection.near, 2 * kLampRadius)) return 0.0f;
    const float across = projection.divisor(in_view.z);
    const float squared_radius = square(kLampRadius) + square(kLeastRadius * across / projection.scale);  // m^2
    const Vec2<F> offset = place * across - Vec2f{in_view.x, in_view.y};
    const float distance = projection.is_perspective() ? sqrt(dot(in_view, in_view)) : in_view.z;
    return square(square(max(1.0f - dot(offset, offset) * (1 / squared_radius), 0.0f))) *
           (5 / (kPi * squared_radius) * (distance / in_view.z) * exp(-lamps.extinction * distance));
  }

  // Single scattering, likewise. Over the scattering angle, the inverse square drops out of the integral (Kulla and
  // Fajardo 2012). The phase function is an even floor and two exponential lobes, which integrate in closed form.
  template <class F>
  [[nodiscard]] KERNEL_FN F glow(const Vec3<F>& to_lamp, const Vec3<F>& direction, F length, float lamp_depth) const {
    // Per steradian, and widths in radians; fitted: to Mie scattering by fog's droplets.
    constexpr float kFloor = 0.012f, kBroad = 0.6f, kBroadWidth = 0.36f, kNarrow = 24.0f, kNarrowWidth = 0.05f;
    const F along = dot(to_lamp, direction);
    const Vec3<F> aside = to_lamp - direction * along;
    const float pixel = view.projection.divisor(abs(lamp_depth)) / view.projection.scale;
    const F miss = sqrt(dot(aside, aside) + (square(kLampRadius) + square(pixel)));
    const auto integral = [&](F distance) KERNEL_INLINE {
      const F angle = atan2_turns(miss, along - distance) * (2 * kPi);
      return kFloor * angle - (kBroad * kBroadWidth) * exp(angle * (-1 / kBroadWidth)) -
             (kNarrow * kNarrowWidth) * exp(angle * (-1 / kNarrowWidth));
    };
    // Most of what fog scatters goes on forward, and is still part of the glow.
    constexpr float kLost = 0.6f;  // taste
    const F path = sqrt(dot(to_lamp, to_lamp)) + 0.5f * miss;
    return max(integral(length) - integral(F(0.0f)), 0.0f) * lamps.extinction *
           exp(path * (-kLost * lamps.extinction)) * reciprocal(miss);
  }
};

}  // namespace spindrift
