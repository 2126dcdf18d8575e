// The textbook model: a colour ramp by height, Blinn-Phong highlights, Schlick's Fresnel and distance fog.
#pragma once

#include "kernels/shading/fresnel.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

struct ClassicShading {
  Sky sky;
  float white;  // the radiance that the model's own colours call 1

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea(const WaveField& /*waves*/, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                      const Foam<F>& foam) const {
    const Vec3f deep{0.0f, 0.006f, 0.035f};
    const Vec3f shallow{0.0f, 0.05f, 0.12f};
    const Vec3f back_light{0.0f, 0.3f, 0.25f};

    const Vec3<F> to_eye = ray.direction * -1.0f;
    const Vec3<F> normal = normal_of(point.slope);
    const F sunward = dot(normal, sky.sun_direction);
    const F halfway = dot(normal, normalized(to_eye + sky.sun_direction));
    const Vec3<F> water = mix(deep, shallow, power(saturate(0.5f * (point.height + 1.0f)), 0.7f));
    const Vec3<F> lit =
        (water * (0.6f * max(sunward, 0.0f) + 0.2f) + back_light * (0.5f * max(-sunward, 0.0f))) * white +
        sky.sun_irradiance * (power(halfway, 80.0f) + 0.15f * power(halfway, 8.0f));

    const F reflectance = min(schlick_fresnel(dot(normal, to_eye), 0.04f), 0.95f);
    const Vec3<F> mirrored = mix(lit, sky.radiance(reflect(to_eye, normal), F(0.0f)), reflectance);
    const F fog = square(saturate((point.depth - 5.0f) * (1.0f / 60.0f)));
    return mix(mix(mirrored, grey(white), foam.cover), sky.airlight(ray.direction), fog);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const PixelRay<F>& ray, float pixel_angle) const {
    return sky.background(ray.direction, pixel_angle);
  }
};

}  // namespace spindrift
