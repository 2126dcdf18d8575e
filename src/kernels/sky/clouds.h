// One layer of cloud, from scattered cumulus to overcast. A map of weather raises heaps from a flat base, and billows
// carve them (after Schneider and Vos 2015). Positions are from the anchor, with y above the curved sea.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/sky/atmosphere.h"

namespace spindrift {

inline constexpr float kWeatherPeriod = 49152;  // m, and a whole number of the billows' periods

struct CloudLayer {
  const Texel* weather;  // in channel b; null for no clouds
  const Pair<int>* billows;
  Drift drift;
  float base;       // m
  float thickness;  // m
  float threshold;  // of the weather, above which there is cloud

  template <class F>
  [[nodiscard]] KERNEL_FN F weather_at(const Vec2<F>& place) const {
    const MipLevel<F> level = finest_level<F>(kNoiseMapSize);
    return drift.blend([&](const Vec2f& offset) {
      return sample_tap<NoiseFormat>(weather, bilinear_tap(level, place * (1 / kWeatherPeriod) + offset, F(kNoiseStep)))
          .b;
    });
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F billows_at(const Vec3<F>& point, float periods) const {
    return drift.blend([&](const Vec2f& offset) {
      return sample_billows(billows, (point * (1 / kWeatherPeriod) + Vec3f{offset.x, 0, offset.y}) * periods);
    });
  }

  // Metres above the base. It is negative between clouds.
  template <class F>
  [[nodiscard]] KERNEL_FN F top(F weather_here) const {
    const F excess = weather_here - threshold;
    return excess * reciprocal(1.0f + 0.55f * max(excess, 0.0f)) * (0.5f * thickness);
  }

  // About how many metres a point lies inside the cloud.
  template <class F>
  [[nodiscard]] KERNEL_FN F depth(const Vec3<F>& point, F top_here) const {
    const F lumps = billows_at(point, 16);
    const F height = point.y - base;
    return min(top_here - height + 85.0f * lumps, 2.5f * height - 70.0f + 30.0f * lumps);
  }

  // The share of sunlight that reaches the sea.
  template <class F>
  [[nodiscard]] KERNEL_FN F shadow(const Vec2<F>& place, const Vec3f& sun) const {
    const float height = base + 150;
    const Vec2<F> above = place + horizontal(sun) * (height / max(sun.y, 0.05f));
    return smoothstep(60.0f, -110.0f, depth(Vec3<F>{above.x, height, above.y}, top(weather_at(above))));
  }
};

// A closed layer is brighter overhead (after Moon and Spencer 1942). Its mean, as level ground takes it, is 1.
template <class F>
KERNEL_FN F overcast_gradient(F sine) {
  return 0.55f + 0.675f * sine;
}

struct CloudLight {
  Vec3f sun_direction;
  Vec3f sun;             // its irradiance up there
  Vec3f skylight;        // the mean radiance of the clear sky
  Vec3f daylight;        // that of a white sheet laid on top of the layer
  Vec3f deck;            // the mean radiance of a closed layer from beneath
  float overcast;        // 0 to 1: how far the clouds have closed into one sheet
  float air_extinction;  // per metre, between the eye and the layer
};

// What a ray has gathered.
template <class F>
struct CloudView {
  Vec3<F> radiance;
  F veil;   // the share that shows the air in front of the clouds
  F clear;  // the share that passes through them
};

struct Clouds {
  static constexpr float kExtinction = 0.022f;  // per metre

  CloudLayer layer;
  CloudLight light;
  Vec3f eye;

  // Samples lie on spheres about the eye, so that neighbouring rays agree and far clouds keep upright sides.
  template <class F>
  [[nodiscard]] KERNEL_FN CloudView<F> march(const Vec3<F>& ray, float pixel_angle) const {
    constexpr float kSteps = 60;
    const float bottom = layer.base - eye.y;
    const float octaves_a_step = log2(1 + layer.thickness / bottom) / kSteps;
    const F rise = max(ray.y, 0.0f);
    const auto reach = [&](float height) {
      return 2.0f * height * reciprocal(rise + sqrt(square(rise) + 2 * height / kEarthRadius));
    };
    const auto point_at = [&](F t) {
      return Vec3<F>{eye.x + ray.x * t, eye.y + t * (rise + t * (0.5f / kEarthRadius)), eye.z + ray.z * t};
    };
    const F end = reach(bottom + layer.thickness);
    const F first_shell = floor(log2(reach(bottom)) * (1 / octaves_a_step));
    const F sun_cosine = dot(ray, light.sun_direction);

    CloudView<F> view{{}, 0.0f, 1.0f};
    F before = exp2(first_shell * octaves_a_step);
    F depth_before = -70.0f;
    for (int step = 1; step <= static_cast<int>(kSteps) + 1; ++step) {
      const MaskOf<F> marching = before < end && view.clear > 0.0f;
      if (!any(marching)) break;
      const F t = exp2((first_shell + to_float(step)) * octaves_a_step);
      const F inside = detailed_depth(point_at(t), t * pixel_angle);
      const MaskOf<F> meets = marching && max(inside, depth_before) > 0.0f;
      if (any(meets)) {
        // Lit where the light that we see comes from: a little way in.
        const F entry = mix(before, t, saturate((45.0f - depth_before) * reciprocal(max(inside - depth_before, 1.0f))));
        const F passed = view.clear * exp(mean_density(depth_before, inside) * (before - t) * kExtinction);
        const F left =
            min(passed, max(2.0f * passed - 0.01f, 0.0f));  // brought smoothly to zero, so that the ray can end
        const F share = select(meets, view.clear - left, F(0.0f));
        // Past this the steps are longer than a cloud, and would draw streaks.
        constexpr float kFarthest = 60e3;  // m
        const F through_air = exp(entry * -light.air_extinction - square(square(entry * (1 / kFarthest))));
        view = {view.radiance + glow(point_at(entry), sun_cosine, rise) * (share * through_air),
                view.veil + share * (1.0f - through_air), view.clear - share};
      }
      before = t;
      depth_before = inside;
    }
    return view;
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN F detailed_depth(const Vec3<F>& point, F footprint) const {
    constexpr float kFarOutside = -400;  // m, which no billow makes up
    const F top = layer.top(layer.weather_at(horizontal(point)));
    const F rough = top - (point.y - layer.base);
    if (!any(rough > kFarOutside)) return kFarOutside;
    F wisps = layer.billows_at(point, 56) * (42.0f * smoothstep(90.0f, 25.0f, footprint));
    if (any(footprint < 16.0f))
      wisps = wisps + layer.billows_at(point, 208) * (17.0f * smoothstep(16.0f, 4.0f, footprint));
    return select(rough > kFarOutside, max(layer.depth(point, top) + wisps, kFarOutside), F(kFarOutside));
  }

  // Density rises from 0 at the surface to 1 at this depth. Its mean along a step over which the depth is linear.
  template <class F>
  static KERNEL_FN F mean_density(F from, F to) {
    constexpr float kSkin = 150;  // m
    const auto integral = [](F depth) {
      return 0.5f * square(saturate(depth * (1 / kSkin))) * kSkin + max(depth - kSkin, 0.0f);
    };
    const F low = min(from, to) - 0.5f;
    const F high = max(from, to) + 0.5f;
    return (integral(high) - integral(low)) * reciprocal(high - low);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> glow(const Vec3<F>& point, F sun_cosine, F rise) const {
    const F weather = layer.weather_at(horizontal(point));
    const F top = layer.top(weather);
    const auto density = [&](float sunward, float wisps) {
      const Vec3<F> there = point + light.sun_direction * sunward;
      return smoothstep(
          -50.0f, 170.0f,
          layer.depth(there, layer.top(layer.weather_at(horizontal(there)))) + wisps * layer.billows_at(there, 56));
    };
    const F lumps = layer.billows_at(point, 16);
    const F above = max(top - (point.y - layer.base) + 60.0f * lumps, 0.0f) * kExtinction *
                    exp((0.4f * weather - 0.25f * lumps) * light.overcast);
    const F sunward = (density(60, 42) * 190.0f + density(320, 0) * 480.0f) * kExtinction + above * light.overcast;
    // Light scattered once, then light scattered many times, which goes farther and forgets its direction.
    const F direct = exp(-sunward) * (0.55f * forward_lobe(sun_cosine, 0.8f) + 0.045f) +
                     exp(-0.22f * sunward) * (0.25f * forward_lobe(sun_cosine, 0.25f) + 0.07f);
    const F diffuse = reciprocal(1.0f + 0.11f * above);
    return light.sun * direct + light.skylight * ((0.3f + 0.6f * diffuse) * (1 - light.overcast)) +
           light.daylight * (diffuse * mix(F(0.13f), 0.9f * overcast_gradient(rise), light.overcast));
  }
};

}  // namespace spindrift
