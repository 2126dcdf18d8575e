// Light within the water (Mobley 1994). Depths are below mean sea level.
#pragma once

#include "kernels/math/phase_function.h"

namespace spindrift {

struct WaterOptics {
  // Per metre. Most scattering is so nearly forward that it neither blurs a picture nor dims the light.
  Vec3f extinction;  // of a picture
  Vec3f dimming;     // of the light
  Vec3f scattering;  // that turns a ray enough to matter
  Vec3f sun_ray;     // unit, downward
  // On a level plane just under the surface.
  Vec3f sunlight, skylight;
  Vec3f upwelling;  // radiance there, from deep water

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> sunlight_at(F depth) const {
    return sunlight * exp(dimming * (depth * (1 / sun_ray.y)));
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> skylight_at(F depth) const {
    return skylight * exp(dimming * (-kSkySecant * depth));
  }
  // Where the beam that reaches a point came in.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> entry_above(const Vec2<F>& place, F depth) const {
    return place + horizontal(sun_ray) * (depth * (1 / sun_ray.y));
  }

  // The metres of a ray that scatter light into it, each weighted by the light there and by what gets back.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> lit_length(F depth, F rise, F length) const {
    const F end_depth = max(depth - rise * length, 0.0f);
    const auto channel = [&](float lost, float dimmed) {
      const F near = depth * (kSkySecant * dimmed);
      const F far = length * lost + end_depth * (kSkySecant * dimmed);
      const F gap = max(abs(far - near), 0.01f);
      return length * exp(-min(near, far)) * (1.0f - exp(-gap)) * reciprocal(gap);
    };
    return {channel(extinction.x, dimming.x), channel(extinction.y, dimming.y), channel(extinction.z, dimming.z)};
  }

  // Radiance gained in a metre just under the surface, looking along `direction`: from the sun's beam, and from the
  // rest.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> beam_glow(const Vec3<F>& direction) const {
    return sunlight * scattering * (forward_lobe(-dot(direction, sun_ray), 0.72f) * (-1 / sun_ray.y));
  }
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> diffuse_glow(const Vec3<F>& direction) const {
    return skylight * scattering * forward_lobe(direction.y, 0.55f) + upwelling * extinction * (1.6f + direction.y);
  }

 private:
  static constexpr float kSkySecant = 1.2f;  // the mean slant of refracted skylight
};

}  // namespace spindrift
