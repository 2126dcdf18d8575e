// Marches a ray through the low clouds, and lights them.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/surface/view.h"

namespace spindrift {

// An overcast sky is brighter overhead (after Moon and Spencer 1942). Its cosine-weighted mean is 1.
template <class F>
KERNEL_FN F overcast_gradient(F sine) {
  constexpr float kHorizon = 0.95f;  // taste
  return kHorizon + 1.5f * (1 - kHorizon) * sine;
}

// Along a ray whose elevation has this sine, to a height above its start, over the curved earth.
template <class F>
KERNEL_FN F distance_to_height(F rise, float height) {
  return 2.0f * height * reciprocal(rise + sqrt(square(rise) + 2 * height / kEarthRadius));
}

struct CloudLight {
  Vec3f sun_direction;
  Vec3f sun;             // its irradiance at the layer
  Vec3f skylight;        // the mean radiance of the clear sky
  Vec3f daylight;        // the radiance of a white Lambertian surface on top of the layer
  Vec3f deck;            // the mean radiance of an overcast layer from beneath
  float overcast;        // see CloudLayer
  float air_extinction;  // per metre, between the eye and the layer
  float beams;           // the strength of crepuscular rays, from 0 to 1
};

// The result of marching a ray.
template <class F>
struct CloudSample {
  Vec3<F> radiance;
  F airlight_weight;  // of the air in front of the clouds
  F transmittance;    // through them

  // `opacity` is the cloud's share of the pixel, and `air` the transmittance up to it.
  KERNEL_FN void add_light(const Vec3<F>& light, F opacity, F air) {
    radiance = radiance + light * (opacity * air);
    airlight_weight = airlight_weight + opacity * (1.0f - air);
  }
};

struct Clouds {
  static constexpr float kExtinction = 0.028f;  // 1/m; taste

  CloudLayer layer;
  CloudLight light;
  Vec3f eye;

  // Samples lie on spheres about the eye, so that neighbouring rays agree and far clouds keep vertical sides.
  template <class F>
  [[nodiscard]] KERNEL_FN CloudSample<F> march(const Vec3<F>& ray, float pixel_angle) const {
    // Taste: the number of spheres through the layer. A coarse picture, such as the one that water reflects, needs few.
    constexpr float kCoarsePixel = 0.01f;  // rad
    // They stay where they are while the layer grows, or it would shimmer.
    const int shells =
        to_int((pixel_angle > kCoarsePixel ? 15 : 51) * (layer.is_changing ? 1 : 1 - 0.4f * layer.overcast));
    constexpr int kStepsPerLighting = 3;     // taste
    constexpr float kOutside = -70.0f;       // m, taken for a point that was not sampled; taste
    constexpr float kLightingDepth = 25.0f;  // m; taste
    constexpr float kCutOff = 0.02f;         // the transmittance below which a ray is faded to opaque; taste
    constexpr float kMaxDistance = 90e3;  // m, past which steps are longer than a cloud and would draw streaks; taste
    constexpr float kLongestSkip = 2;     // groups of shells; taste
    CloudSample<F> view{{}, 0.0f, 1.0f};
    if (layer.map == nullptr) return view;
    const float bottom = layer.base - eye.y;
    const float octaves_per_shell =
        log2(1 + (layer.is_changing ? CloudLayer::kMostThickness : layer.thickness) / bottom) / to_float(shells);
    const F rise = max(ray.y, 0.0f);
    const auto point_at = [&](F t) {
      return Vec3<F>{eye.x + ray.x * t, eye.y + t * (rise + t * (0.5f / kEarthRadius)), eye.z + ray.z * t};
    };
    const F end = min(distance_to_height(rise, bottom + layer.thickness), 1.5f * kMaxDistance);
    const Phases<F> phases = phases_at(dot(ray, light.sun_direction));

    // Every ray has the same groups of shells, or their lighting would show as bands.
    constexpr float kGroup = kStepsPerLighting;
    F shell = kGroup * floor(log2(distance_to_height(rise, bottom)) * (1 / (kGroup * octaves_per_shell))) + 1.0f;
    F depth_before = kOutside;
    const float back = exp2(-octaves_per_shell);
    // Detail that is much finer than a step would be sampled at random, and look like crumbs.
    constexpr float kFootprintPerStep = 0.1f;                                                         // taste
    const float footprint = max(pixel_angle * (1 + layer.overcast), kFootprintPerStep * (1 - back));  // per metre
    // Lighting costs the most, so a few steps share it, at their mean place.
    F unlit = 0.0f;
    F unlit_distances = 0.0f;
    for (int step = 0;; ++step) {
      const F t = exp2(shell * octaves_per_shell);
      const F before = t * back;
      const MaskOf<F> marching = before < end && view.transmittance > 0.0f;
      const bool is_done = step > shells + kStepsPerLighting || !any(marching);
      if ((is_done || step % kStepsPerLighting == 0) && any(unlit > 0.0f)) {
        const F distance = unlit_distances * reciprocal(unlit + 1e-20f);
        view.add_light(inscattered(point_at(distance), phases, rise, distance * footprint), unlit,
                       exp(distance * -light.air_extinction - square(square(distance * (1 / kMaxDistance)))));
        unlit = unlit_distances = 0.0f;
      }
      if (is_done) break;
      const Vec3<F> point = point_at(t);
      const CloudColumn<F> column = layer.column_at(point);
      const F clearance = point.y - layer.base - column.top - CloudLayer::kNoiseReach;
      const F inside = detailed_depth(point, column, marching && clearance < 0.0f, t * footprint);
      const MaskOf<F> is_in_cloud = marching && max(inside, depth_before) > 0.0f;
      if (any(is_in_cloud)) {
        // The step is lit a little way inside the cloud, where most visible light is scattered.
        const F entry = mix(
            before, t, saturate((kLightingDepth - depth_before) * rough_reciprocal(max(inside - depth_before, 1.0f))));
        const F density = mean_density(depth_before, inside, max(firmness(point, column), 0.25f * layer.overcast));
        const F passed = view.transmittance * exp(density * (before - t) * kExtinction);
        // Transmittance is brought continuously to zero, so that the ray can end early.
        const F remaining = min(passed, max(2.0f * passed - kCutOff, 0.0f));
        const F opacity = select(is_in_cloud, view.transmittance - remaining, F(0.0f));
        view.transmittance = view.transmittance - opacity;
        unlit = unlit + opacity;
        unlit_distances = unlit_distances + opacity * entry;
      }
      shell = shell + 1.0f;
      if (step % kStepsPerLighting == kStepsPerLighting - 1) {
        constexpr float kSteepestSide = 1.8f;  // m of height per metre; taste
        shell = shell + kGroup * clamp(floor(clearance * rough_reciprocal((kSteepestSide * kGroup) * (t - before))),
                                       0.0f, kLongestSkip);
      }
      depth_before = inside;
    }
    return view;
  }

 private:
  // Per steradian, for light that is scattered once, and a few times.
  template <class F>
  struct Phases {
    F single, multiple;
  };

  template <class F>
  static KERNEL_FN Phases<F> phases_at(F sun_cosine) {
    // Taste: each is a forward lobe over an even floor.
    return {0.5f * henyey_greenstein(sun_cosine, 0.82f) + 0.06f, 0.4f * henyey_greenstein(sun_cosine, 0.4f) + 0.05f};
  }

  template <class F>
  static KERNEL_FN F detail_share(F footprint) {
    constexpr float kFull = 25.0f, kEnd = 100.0f;  // m; taste
    return smoothstep(kEnd, kFull, footprint);
  }

  // From 0 to 1. Only the upper parts of tall clouds are firm.
  template <class F>
  [[nodiscard]] KERNEL_FN F firmness(const Vec3<F>& point, const CloudColumn<F>& column) const {
    constexpr float kStart = 250, kFull = 950, kVariety = 170;  // m above the base; taste
    return smoothstep(kStart, kFull, point.y - layer.base + kVariety * column.vigour) * (1 - layer.overcast);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN F detailed_depth(const Vec3<F>& point, const CloudColumn<F>& column, MaskOf<F> is_wanted,
                                           F footprint) const {
    constexpr float kFineFull = 12.0f, kFineEnd = 40.0f;  // m of footprint; taste
    // In metres: further outside than this, detail can't reach the surface, and fades out.
    constexpr float kNearSurface = -140.0f, kPastReach = -200.0f;
    if (!any(is_wanted)) return kPastReach;
    const F rough = layer.depth(point.y, column, kCloudShape.amplitude * layer.noise_at(point, kCloudShape.frequency));
    F depth = select(is_wanted, max(rough, kPastReach), F(kPastReach));
    const F nearness = smoothstep(kPastReach, kNearSurface, depth);
    // Some clouds are boiling up in firm billows. In others, and low down, the billows are turned inside out, as rags.
    const F firm = firmness(point, column);
    const auto octave = [&](const Vec3<F>& place, int frequency, F amplitude) KERNEL_INLINE {
      return any(amplitude > 0.0f) ? layer.noise_at(place, frequency) * amplitude : F(0.0f);
    };
    const F detail = octave(point, kCloudDetail.frequency, nearness * detail_share(footprint));
    // The coarser noise drags the finer into strands.
    constexpr float kDrag = 45;  // m; taste
    const F drag = detail * (1.0f - firm) * kDrag;
    const F fine = octave({point.x + drag, point.y - 0.3f * drag, point.z + drag}, kCloudFine.frequency,
                          nearness * smoothstep(kFineEnd, kFineFull, footprint));
    depth = depth + detail * (kCloudDetail.amplitude * mix(F(0.9f), 0.65f, firm)) +
            fine * (kCloudFine.amplitude * mix(F(-1.0f), 0.55f, firm));
    return depth;
  }

  // The mean density along a step over which depth is linear. It rises from 0 at the surface to 1 some way in: soon in
  // a rising top, and slowly in the rags round the base.
  template <class F>
  static KERNEL_FN F mean_density(F from, F to, F firm) {
    constexpr float kRaggedEdge = 750, kCrispEdge = 90;  // m; taste
    const F per_edge = rough_reciprocal(mix(F(kRaggedEdge), kCrispEdge, firm));
    const auto integral = [](F depth) { return 0.5f * square(saturate(depth)) + max(depth - 1.0f, 0.0f); };
    const F low = (min(from, to) - 0.5f) * per_edge;  // widened, so that the interval is never empty
    const F high = (max(from, to) + 0.5f) * per_edge;
    return (integral(high) - integral(low)) * rough_reciprocal(high - low);
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> inscattered(const Vec3<F>& point, const Phases<F>& phases, F rise,
                                              F footprint) const {
    const CloudColumn<F> column = layer.column_at(point);
    const F shape = layer.noise_at(point, kCloudShape.frequency);
    const F sharpness = detail_share(footprint);
    const F detail = any(sharpness > 0.0f) ? layer.noise_at(point, kCloudDetail.frequency) * sharpness : F(0.0f);
    // Taste: the noise on the cloud above a point, in metres, and the mottling of an overcast deck.
    constexpr float kAboveNoise = 70.0f, kCellMottling = 0.25f, kShapeMottling = 0.17f, kDetailMottling = 0.08f;
    const F above = max(column.top - (point.y - layer.base) + kAboveNoise * shape, 0.0f) * kExtinction *
                    exp((0.5f * column.vigour + kCellMottling * column.mottling + kShapeMottling * shape +
                         kDetailMottling * detail + 0.0016f * (column.top - 0.6f * layer.thickness)) *
                        light.overcast);
    // Little sun gets straight through a deck, so its own depth soon takes over from the samples.
    constexpr float kDeckDepth = 20;  // taste
    const F tau = mix(light.overcast < 1 ? sunward_depth(point, sharpness) : F(0.0f), F(kDeckDepth),
                      smoothstep(0.95f, 1.0f, light.overcast)) +
                  above * light.overcast;

    // Taste: each further scattering reaches deeper, and is more even (after Wrenninge, Kulla and Lundqvist 2013).
    constexpr float kMultipleExtinction = 0.3f, kDiffuseExtinction = 0.07f, kDiffuse = 0.045f;
    const F direct = exp(-tau) * phases.single + exp(-kMultipleExtinction * tau) * phases.multiple +
                     (kDiffuse * (1 - light.overcast)) * square(rough_reciprocal(1.0f + kDiffuseExtinction * tau));
    // Taste: ambient light, which diffuses down through the cloud above.
    constexpr float kDiffusion = 0.09f, kSkyFromSides = 0.25f, kSkyFromAbove = 0.6f;
    constexpr float kCumulusDaylight = 0.07f, kOvercastDaylight = 0.95f;
    const F diffuse = rough_reciprocal(1.0f + kDiffusion * above);
    // Taste: a billow that stands out sees more of its surroundings than a crease does.
    const F openness = exp(0.05f * (detail + shape) * (1 - light.overcast));
    return (light.sun * direct +
            light.skylight *
                ((kSkyFromSides + kSkyFromAbove * diffuse) * (1 - light.overcast) + 0.1f * light.overcast) +
            light.daylight * mix(kCumulusDaylight * (diffuse + 0.5f),
                                 kOvercastDaylight * overcast_gradient(rise) * diffuse, light.overcast)) *
           openness;
  }

  // The optical depth toward the sun, from samples at growing distances. The nearer ones have the finer noise.
  template <class F>
  [[nodiscard]] KERNEL_FN F sunward_depth(const Vec3<F>& point, F sharpness) const {
    constexpr float kFirstDistance = 40, kGrowth = 3.6f, kLengthPerDistance = 2.0f;  // m; taste
    constexpr float kEmptyDepth = -20.0f, kDenseDepth = 170.0f;                      // m; taste
    F sum = 0.0f;
    float distance = kFirstDistance;
    KERNEL_NO_UNROLL
    for (int sample = 0; sample < 4; ++sample, distance *= kGrowth) {
      const Vec3<F> there = point + light.sun_direction * distance;
      if (!any(there.y < layer.base + layer.thickness)) break;
      F noise = 0.0f;
      if (sample < 3) noise = kCloudShape.amplitude * layer.noise_at(there, kCloudShape.frequency);
      if (sample < 1 && any(sharpness > 0.0f))
        noise = noise + kCloudDetail.amplitude * sharpness * layer.noise_at(there, kCloudDetail.frequency);
      const F density = smoothstep(kEmptyDepth, kDenseDepth, layer.depth(there.y, layer.column_at(there), noise));
      sum = sum + select(there.y < layer.base + layer.thickness, density, F(0.0f)) *
                      min(kLengthPerDistance * distance, 700.0f);
    }
    return sum * kExtinction;
  }
};

}  // namespace spindrift
