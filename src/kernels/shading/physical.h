// The physical model: sky and sun in a rough mirror, light from the water's body, foam, and the air in between.
#pragma once

#include "kernels/shading/sparkle.h"
#include "kernels/sky/clouds.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

struct PhysicalShading {
  Sky sky;
  CloudLayer clouds;
  Sparkle sparkle;
  Vec3f sky_irradiance;
  // Radiance per unit of irradiance, 1/sr: of deep water, of water full of bubbles, and through a back-lit crest.
  Vec3f deep_water, bubbly_water, thin_water;
  float sun_spread;    // slope variance that only the sun's image has: the sun's own size, and the finest ripples
  float shadowing;     // Smith's Lambda toward the sun
  float height_scale;  // 1 over the deviation of the sea's height

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sea(const WaveField& /*waves*/, const PixelRay<F>& ray, const SeaPoint<F>& point,
                                      const Foam<F>& foam) const {
    const F sunlit = cloud_shadow(point.seen.rest);
    return water(ray, point, foam, sky, sunlit, sunlit, [](const Vec3<F>& deep) { return deep; });
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> background(const PixelRay<F>& ray, float pixel_angle) const {
    return sky.background(ray.direction, pixel_angle);
  }

  // The share of the sun that clouds let through.
  template <class F>
  [[nodiscard]] KERNEL_FN F cloud_shadow(const Vec2<F>& place) const {
    return clouds.weather != nullptr ? clouds.shadow(place, sky.sun_direction) : F(1.0f);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> through_air(const Vec3<F>& radiance, const Vec3<F>& direction, F distance) const {
    const Vec3<F> haze = sky.airlight(direction);
    return haze + (radiance - haze) * exp(sky.air_extinction * -distance);
  }

  // `over_bottom` is given the light that deep water would send up, and returns what this water does.
  template <class F, class Surroundings, class OverBottom>
  [[nodiscard]] KERNEL_FN Vec3<F> water(const PixelRay<F>& ray, const SeaPoint<F>& point, const Foam<F>& foam,
                                        const Surroundings& around, F sunlit_within, F sunlit,
                                        const OverBottom& over_bottom) const {
    const RoughWater<F> surface = rough_water(ray.direction * -1.0f, point.slope, point.gradients.roughness);
    const Vec3<F> sun = sky.sun_irradiance * sunlit_within;
    const float sun_sine = max(sky.sun_direction.y, 0.0f);
    const Vec3<F> irradiance = sky_irradiance + sun * sun_sine;
    const Vec3<F> upwelling = irradiance * deep_water;
    const SkyReflection<F> mirrored = reflect_sky(surface, around, upwelling);
    // Light gets into a crest from its sides too, and a trough is shaded by its neighbours.
    const F exposed = 1.0f + 0.13f * clamp(point.height * min(height_scale, 3.0f), -2.5f, 2.5f);
    // A face that leans toward the sun lets more of it in.
    const F lean = clamp(-1.6f * dot(point.slope, horizontal(sky.sun_direction)), -0.5f, 0.5f);
    const Vec3<F> body = over_bottom((upwelling + sun * deep_water * (lean * sun_sine)) * exposed) +
                         irradiance * bubbly_water * foam.bubbles +
                         sun * thin_water * back_light(surface, point.height);
    const Vec3<F> grazing_sun = sky.sun_irradiance * (sunlit * unshadowed(point));
    Vec3<F> radiance = body * (1.0f - mirrored.reflectance) + mirrored.radiance + grazing_sun * glitter(surface, point);
    if (any(foam.cover > 0.0f)) radiance = mix(radiance, foam_radiance(foam, point, grazing_sun, body), foam.cover);
    return through_air(radiance, ray.direction, point.distance);
  }

 private:
  // A low sun lights the crests and leaves the troughs in shadow (Smith 1967). Over all heights, the share that is lit
  // is 1 / (1 + Lambda), which is all that a far pixel can tell.
  template <class F>
  [[nodiscard]] KERNEL_FN F unshadowed(const SeaPoint<F>& point) const {
    if (shadowing < 0.01f) return 1 / (1 + shadowing);
    const F by_height = power(normal_cdf(point.height * height_scale), shadowing);
    return mix(by_height, 1 / (1 + shadowing), smoothstep(0.5f, 3.0f, point.seen.footprint.width * height_scale));
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F glitter(RoughWater<F> surface, const SeaPoint<F>& point) const {
    surface.roughness = surface.roughness + Covariance<F>{sun_spread, sun_spread, 0.0f};
    const SunMirror<F> mirror = sun_mirror(surface, sky.sun_direction);
    const F reach =
        smoothstep(36.0f, 25.0f, squared_deviations(surface, mirror));  // past 5 deviations there is no light to see
    if (!any(reach > 0.0f)) return 0.0f;
    return sun_glitter(sparkle.facet(surface, point.seen.rest, point.seen.footprint.width), mirror) * reach;
  }

  // A matt white heap, which light wraps round; a thin film lets the water show through.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> foam_radiance(const Foam<F>& foam, const SeaPoint<F>& point, const Vec3<F>& sun,
                                                const Vec3<F>& body) const {
    const Vec3<F> normal = normal_of(point.slope + foam.relief * (0.1f + 0.45f * foam.thickness));
    const F sunward = mean_positive_part(dot(normal, sky.sun_direction), F(0.3f));
    const F albedo = min(mix(F(0.27f), 0.9f, foam.thickness) * (1.0f + 0.11f * foam.grain), 0.95f);
    const Vec3<F> tint = mix(Vec3f{0.76f, 0.92f, 1.1f}, Vec3f{0.95f, 0.98f, 1.0f}, foam.thickness);  // water takes red
    return (sky_irradiance * (0.35f + 0.65f * square(normal.y)) + sun * sunward) * tint * (albedo * (1 / kPi)) +
           body * (0.7f * (1.0f - albedo));
  }

  // 0 to 1: greatest on a high, steep face that looks toward the eye, with the sun behind it.
  template <class F>
  [[nodiscard]] KERNEL_FN F back_light(const RoughWater<F>& surface, F height) const {
    const F behind = max(-dot(surface.eye_bearing.direction, horizontal(sky.sun_direction)), 0.0f);
    const F steepness = smoothstep(0.0f, 0.45f, surface.shown_area - surface.to_eye.y);
    return smoothstep(0.0f, 2.5f, height * min(height_scale, 25.0f)) * behind * square(behind) *
           surface.eye_bearing.length * steepness;
  }
};

}  // namespace spindrift
