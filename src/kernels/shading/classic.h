// The textbook model: a colour ramp by height, Blinn-Phong highlights, Schlick's Fresnel and distance fog.
#pragma once

#include "kernels/foam/foam_field.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/fresnel.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

struct ClassicShading {
  Sky sky;
  float white;  // the radiance that the model's own colours call 1

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea(const VisibleSea& /*sea*/, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                      const Foam<F>& foam, Items<F> /*at*/) const {
    // Taste: colours by height, and the weights and exponents of the lighting terms.
    const Vec3f deep{0.0f, 0.006f, 0.035f};
    const Vec3f shallow{0.0f, 0.05f, 0.12f};
    const Vec3f back_light{0.0f, 0.3f, 0.25f};
    constexpr float kRampExponent = 0.7f;
    constexpr float kDiffuse = 0.6f, kAmbient = 0.2f, kBackLight = 0.5f;
    constexpr float kShininess = 80.0f, kSheen = 0.15f, kSheenShininess = 8.0f;
    constexpr float kF0 = 0.04f, kMaxReflectance = 0.95f;
    constexpr float kFogStart = 5.0f, kFogRange = 60.0f;  // m

    const Vec3<F> to_eye = ray.direction * -1.0f;
    const Vec3<F> normal = normal_of(point.slope);
    const F n_dot_l = dot(normal, sky.sun_direction);
    const F n_dot_h = dot(normal, normalized(to_eye + sky.sun_direction));
    const Vec3<F> water = mix(deep, shallow, power(saturate(0.5f * (point.height + 1.0f)), kRampExponent));
    const Vec3<F> lit =
        (water * (kDiffuse * max(n_dot_l, 0.0f) + kAmbient) + back_light * (kBackLight * max(-n_dot_l, 0.0f))) * white +
        sky.sun_irradiance * (power(n_dot_h, kShininess) + kSheen * power(n_dot_h, kSheenShininess));

    const F reflectance = min(schlick_fresnel(dot(normal, to_eye), kF0), kMaxReflectance);
    const Vec3<F> with_reflection = mix(lit, sky.radiance(reflect(to_eye, normal), F(0.0f)), reflectance);
    const F fog = square(saturate((point.depth - kFogStart) * (1.0f / kFogRange)));
    return mix(mix(with_reflection, grey(white), foam.cover), sky.airlight(ray.direction), fog);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const PixelRay<F>& ray, float pixel_angle) const {
    return sky.background(ray.direction, pixel_angle);
  }
};

}  // namespace spindrift
