// One ray-marched cloud layer, from scattered cumulus to overcast. A weather map sets the height above a flat base, and
// 3D noise erodes it (after Schneider and Vos 2015). Positions are from the anchor, with y above the curved sea.
#pragma once

#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/surface/view.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

inline constexpr float kWeatherPeriod = 49152;  // m; taste
// Taste: the three octaves of 3D noise, in whole periods per kWeatherPeriod.
inline constexpr int kCloudShapeFrequency = 16;
inline constexpr int kCloudDetailFrequency = 56;
inline constexpr int kCloudFineFrequency = 208;

struct CloudLayer {
  TexelPair* weather;  // null for no clouds
  const Pair<int>* noise_volume;
  Drift drift;
  float base;       // m
  float thickness;  // m
  float threshold;  // of the weather, above which there is cloud

  // In 2^-32 of kWeatherPeriod.
  template <class F>
  static KERNEL_FN Vec3<IntOf<F>> place_of(const Vec3<F>& point) {
    const Vec3<F> periods = point * (1 / kWeatherPeriod);
    return {fixed_fraction(periods.x), fixed_fraction(periods.y), fixed_fraction(periods.z)};
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F weather_at(const Vec3<F>& point) const {
    using I = IntOf<F>;
    const Vec2<I> place = horizontal(place_of(point));
    return drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      Channels<I> sums{};
      noise_map(weather).add_bilinear(sums, wrapping_sum(place, convert<I>(offset)), kFullWeight);
      return weather_format().decode(sums).b;
    });
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F noise_at(const Vec3<F>& point, int periods) const {
    using I = IntOf<F>;
    const Vec3<I> place = place_of(point);
    return drift.blend([&](const Vec2<int>& offset) KERNEL_INLINE {
      const auto repeated = [&](I from, int by) { return wrapping_product(wrapping_sum(from, I(by)), I(periods)); };
      return sample_noise_volume(noise_volume,
                                 Vec3{repeated(place.x, offset.x), repeated(place.y, 0), repeated(place.z, offset.y)});
    });
  }

  // Metres above the base. It is negative between clouds.
  template <class F>
  [[nodiscard]] KERNEL_FN F top(F weather_here) const {
    constexpr float kFlattening = 0.55f;  // of the tallest clouds; taste
    const F excess = weather_here - threshold;
    return excess * rough_reciprocal(1.0f + kFlattening * max(excess, 0.0f)) * (0.5f * thickness);
  }

  // An approximate signed distance in metres, positive inside the cloud.
  template <class F>
  [[nodiscard]] KERNEL_FN F depth(const Vec3<F>& point, F top_here) const {
    constexpr float kTopNoise = 85.0f, kBaseNoise = 30.0f, kBaseInset = 70.0f;  // m; taste
    constexpr float kBaseSharpness = 2.5f;                                      // taste
    const F shape_noise = noise_at(point, kCloudShapeFrequency);
    const F height = point.y - base;
    return min(top_here - height + kTopNoise * shape_noise,
               kBaseSharpness * height - kBaseInset + kBaseNoise * shape_noise);
  }

  // The fraction of sunlight that reaches the sea.
  template <class F>
  [[nodiscard]] KERNEL_FN F shadow(const Vec2<F>& position, const Vec3f& sun) const {
    constexpr int kSampleHeight = 150;                         // m above the base; taste
    constexpr float kMinSunSine = 0.05f;                       // bounds the offset at sunset; taste
    constexpr float kUmbraDepth = 60.0f, kLitDepth = -110.0f;  // m inside the cloud; taste
    const float height = base + kSampleHeight;
    const Vec2<F> above = position + horizontal(sun) * (height / max(sun.y, kMinSunSine));
    constexpr float kFarOutside = -450;  // m, more than the noise can add
    const Vec3<F> point{above.x, height, above.y};
    const F top_here = top(weather_at(point));
    const MaskOf<F> is_near = top_here > kFarOutside + kSampleHeight;
    return any(is_near) ? select(is_near, smoothstep(kUmbraDepth, kLitDepth, depth(point, top_here)), F(1.0f))
                        : F(1.0f);
  }
};

// An overcast sky is brighter overhead (after Moon and Spencer 1942). Its cosine-weighted mean is 1.
template <class F>
KERNEL_FN F overcast_gradient(F sine) {
  constexpr float kHorizon = 0.55f;  // taste
  constexpr float kRise = 0.675f;    // follows from the mean
  return kHorizon + kRise * sine;
}

struct CloudLight {
  Vec3f sun_direction;
  Vec3f sun;             // its irradiance at the layer
  Vec3f skylight;        // the mean radiance of the clear sky
  Vec3f daylight;        // the radiance of a white Lambertian surface on top of the layer
  Vec3f deck;            // the mean radiance of an overcast layer from beneath
  float overcast;        // 0 to 1: how far the clouds have merged into one deck
  float air_extinction;  // per metre, between the eye and the layer
};

// The result of marching a ray.
template <class F>
struct CloudSample {
  Vec3<F> radiance;
  F airlight_weight;  // of the air in front of the clouds
  F transmittance;    // through them
};

struct Clouds {
  static constexpr float kExtinction = 0.022f;  // 1/m; taste
  static constexpr float kFarOutside = -400;    // m, more than the noise can add

  CloudLayer layer;
  CloudLight light;
  Vec3f eye;

  // Samples lie on spheres about the eye, so that neighbouring rays agree and far clouds keep vertical sides.
  template <class F>
  [[nodiscard]] KERNEL_FN CloudSample<F> march(const Vec3<F>& ray, float pixel_angle) const {
    constexpr float kSteps = 60;             // taste
    constexpr float kStartDepth = -70.0f;    // m, taken for the point before the first sample; taste
    constexpr float kLightingDepth = 45.0f;  // m; taste
    constexpr float kCutOff = 0.01f;         // the transmittance below which a ray is faded to opaque; taste
    const float bottom = layer.base - eye.y;
    const float octaves_per_step = log2(1 + layer.thickness / bottom) / kSteps;
    const F rise = max(ray.y, 0.0f);
    const auto distance_to_height = [&](float height) {
      return 2.0f * height * reciprocal(rise + sqrt(square(rise) + 2 * height / kEarthRadius));
    };
    const auto point_at = [&](F t) {
      return Vec3<F>{eye.x + ray.x * t, eye.y + t * (rise + t * (0.5f / kEarthRadius)), eye.z + ray.z * t};
    };
    const F end = distance_to_height(bottom + layer.thickness);
    const F first_shell = floor(log2(distance_to_height(bottom)) * (1 / octaves_per_step));
    const F sun_cosine = dot(ray, light.sun_direction);

    CloudSample<F> view{{}, 0.0f, 1.0f};
    F before = exp2(first_shell * octaves_per_step);
    F depth_before = kStartDepth;
    const float growth = exp2(octaves_per_step);
    for (int step = 1; step <= static_cast<int>(kSteps) + 1; ++step) {
      const MaskOf<F> marching = before < end && view.transmittance > 0.0f;
      if (!any(marching)) break;
      const F t = before * growth;
      const Vec3<F> point = point_at(t);
      const F top = layer.top(layer.weather_at(point));
      const F coarse_depth = top - (point.y - layer.base);
      const F inside = detailed_depth(point, top, marching && coarse_depth > kFarOutside, t * pixel_angle);
      const MaskOf<F> is_in_cloud = marching && max(inside, depth_before) > 0.0f;
      if (any(is_in_cloud)) {
        // The step is lit a little way inside the cloud, where most visible light is scattered.
        const F entry = mix(
            before, t, saturate((kLightingDepth - depth_before) * rough_reciprocal(max(inside - depth_before, 1.0f))));
        const F passed = view.transmittance * exp(mean_density(depth_before, inside) * (before - t) * kExtinction);
        // Transmittance is brought continuously to zero, so that the ray can end early.
        const F remaining = min(passed, max(2.0f * passed - kCutOff, 0.0f));
        const F opacity = select(is_in_cloud, view.transmittance - remaining, F(0.0f));
        // Past this the steps are longer than a cloud, and would draw streaks.
        constexpr float kMaxDistance = 60e3;  // m; taste
        const F air_transmittance = exp(entry * -light.air_extinction - square(square(entry * (1 / kMaxDistance))));
        view = {view.radiance + inscattered(point_at(entry), sun_cosine, rise) * (opacity * air_transmittance),
                view.airlight_weight + opacity * (1.0f - air_transmittance), view.transmittance - opacity};
      }
      before = t;
      depth_before = inside;
    }
    return view;
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN F detailed_depth(const Vec3<F>& point, F top, MaskOf<F> is_wanted, F footprint) const {
    // Taste: each octave's amplitude, and the footprints between which it fades out, in metres.
    constexpr float kDetailAmplitude = 42.0f, kDetailFull = 25.0f, kDetailEnd = 90.0f;
    constexpr float kFineAmplitude = 17.0f, kFineFull = 4.0f, kFineEnd = 16.0f;
    // In metres: further outside than this, detail can't reach the surface, and fades out.
    constexpr float kNearSurface = -120.0f, kPastReach = -170.0f;
    if (!any(is_wanted)) return kFarOutside;
    F depth = select(is_wanted, max(layer.depth(point, top), kFarOutside), F(kFarOutside));
    const F nearness = smoothstep(kPastReach, kNearSurface, depth);
    const auto add_octave = [&](int frequency, F amplitude) KERNEL_INLINE {
      if (any(amplitude > 0.0f)) depth = depth + layer.noise_at(point, frequency) * amplitude;
    };
    add_octave(kCloudDetailFrequency, kDetailAmplitude * nearness * smoothstep(kDetailEnd, kDetailFull, footprint));
    add_octave(kCloudFineFrequency, kFineAmplitude * nearness * smoothstep(kFineEnd, kFineFull, footprint));
    return depth;
  }

  // The mean density along a step over which depth is linear. Density rises from 0 at the surface to 1 at kEdgeDepth.
  template <class F>
  static KERNEL_FN F mean_density(F from, F to) {
    constexpr float kEdgeDepth = 150;  // m; taste
    const auto integral = [](F depth) {
      return 0.5f * square(saturate(depth * (1 / kEdgeDepth))) * kEdgeDepth + max(depth - kEdgeDepth, 0.0f);
    };
    const F low = min(from, to) - 0.5f;  // widened, so that the interval is never empty
    const F high = max(from, to) + 0.5f;
    return (integral(high) - integral(low)) * rough_reciprocal(high - low);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> inscattered(const Vec3<F>& point, F sun_cosine, F rise) const {
    // Taste: two shadow samples toward the sun. Each has a distance and stands for a length of path, in metres.
    constexpr int kNearSample = 60, kFarSample = 320, kNearDetail = 42;
    constexpr float kNearLength = 190.0f, kFarLength = 480.0f;
    constexpr float kEmptyDepth = -50.0f, kDenseDepth = 170.0f;  // m inside the cloud
    // Taste: the noise on the cloud above a point, in metres, and the mottling of an overcast deck.
    constexpr float kAboveNoise = 60.0f, kWeatherMottling = 0.4f, kShapeMottling = 0.25f;
    const F weather = layer.weather_at(point);
    const F top = layer.top(weather);
    const auto density = [&](float sunward, float detail) KERNEL_INLINE {
      const Vec3<F> there = point + light.sun_direction * sunward;
      return smoothstep(kEmptyDepth, kDenseDepth,
                        layer.depth(there, layer.top(layer.weather_at(there))) +
                            (detail > 0 ? detail * layer.noise_at(there, kCloudDetailFrequency) : F(0.0f)));
    };
    const F shape_noise = layer.noise_at(point, kCloudShapeFrequency);
    const F tau_up = max(top - (point.y - layer.base) + kAboveNoise * shape_noise, 0.0f) * kExtinction *
                     exp((kWeatherMottling * weather - kShapeMottling * shape_noise) * light.overcast);
    const F tau_sun =
        (density(kNearSample, kNearDetail) * kNearLength + density(kFarSample, 0) * kFarLength) * kExtinction +
        tau_up * light.overcast;

    // Taste: single scattering, then multiple scattering, which goes farther and is more isotropic.
    constexpr float kSingleLobe = 0.55f, kSingleAsymmetry = 0.8f, kSingleIsotropic = 0.045f;
    constexpr float kMultiLobe = 0.25f, kMultiAsymmetry = 0.25f, kMultiIsotropic = 0.07f, kMultiExtinction = 0.22f;
    const F direct =
        exp(-tau_sun) * (kSingleLobe * henyey_greenstein(sun_cosine, kSingleAsymmetry) + kSingleIsotropic) +
        exp(-kMultiExtinction * tau_sun) *
            (kMultiLobe * henyey_greenstein(sun_cosine, kMultiAsymmetry) + kMultiIsotropic);
    // Taste: ambient light, which diffuses down through the cloud above.
    constexpr float kDiffusion = 0.11f, kSkyFromSides = 0.3f, kSkyFromAbove = 0.6f;
    constexpr float kCumulusDaylight = 0.13f, kOvercastDaylight = 0.9f;
    const F diffuse = rough_reciprocal(1.0f + kDiffusion * tau_up);
    return light.sun * direct + light.skylight * ((kSkyFromSides + kSkyFromAbove * diffuse) * (1 - light.overcast)) +
           light.daylight *
               (diffuse * mix(F(kCumulusDaylight), kOvercastDaylight * overcast_gradient(rise), light.overcast));
  }
};

}  // namespace spindrift
