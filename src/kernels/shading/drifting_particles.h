// What drifts past a camera under water: specks of marine snow, and bubbles. Each kind fills a box that repeats through
// the world, and is drawn as a disc. Their light is summed in fixed point, so their order does not matter.
#pragma once

#include "kernels/film/circle_of_confusion.h"
#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/phase_function.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/water_optics.h"
#include "kernels/surface/view.h"

namespace spindrift {

// How far the waves have carried the water at the eye. Short waves do not reach deep, so a wide filter stands for
// depth.
struct FindSway {
  WaveField waves;
  Vec3f eye;
  Vec3f* sway;

  [[nodiscard]] static KERNEL_FN Extent extent() { return {1}; }

  KERNEL_FN void operator()(int /*item*/) const {
    constexpr float kWidthPerDepth = 4.0f, kLeastWidth = 1.0f;  // m; taste
    *sway = sample_displacement(waves, horizontal(eye), max(-kWidthPerDepth * eye.y, kLeastWidth)).offset;
  }
};

struct ParticleBox {
  int count;
  float size;       // m
  Vec3<int> eye;    // its place in the box, in 2^-32 of that
  Vec3<int> drift;  // how far the slowest have moved, likewise
  int seed;
  float radius;  // m, of a typical one
  bool has_bubbles;
};

// Radiance is counted in these parts of the irradiance at the eye.
inline constexpr float kParticleSteps = 0x1p16f;

struct SplatParticles {
  ParticleBox box;
  const Vec3f* sway;
  View view;
  CircleOfConfusion circle;
  WaterOptics optics;
  float per_unit;  // steps in a unit of radiance
  const int* visibility;
  Film film;
  int* sums;  // three planes, as the film's

  [[nodiscard]] KERNEL_FN Extent extent() const { return {box.count}; }

  KERNEL_FN void operator()(int item) const {
    constexpr float kNearFade = 0.15f, kNearFull = 0.4f;  // m; taste
    constexpr float kLeastRadius = 0.9f;                  // pixels: a smaller disc would flicker; taste
    constexpr float kMaxRadius = 0.03f;                   // of the focal length; taste
    const Vec3f from_eye = offset_of(item);
    const Vec3f in_view = view.to_view(from_eye);
    const float distance = sqrt(dot(from_eye, from_eye));
    const float depth = -(view.eye.y + from_eye.y);
    const float fade = smoothstep(0.5f * box.size, 0.3f * box.size, distance) *
                       smoothstep(kNearFade, kNearFull, in_view.z) * presence(item, depth);
    if (fade <= 0) return;

    constexpr float kSizeSpreadLog2 = 1.4f;  // taste: most are small
    const float own_radius =
        box.radius * exp2(kSizeSpreadLog2 * (2 * square(uniform(item, 3)) - 1)) * view.projection.scale / in_view.z;
    const float blur_squared = square(circle.radius(1 / in_view.z)) + square(kLeastRadius);
    const float radius =
        min(sqrt(square(own_radius) + blur_squared), kLeastRadius + kMaxRadius * view.projection.scale);
    const Vec3f light = radiance(from_eye * (1 / distance), max(depth, 0.0f)) * exp(optics.extinction * -distance);
    const float sharpness = square(own_radius) / (square(own_radius) + blur_squared);
    splat(view.pixel_of(in_view), radius, 1 / in_view.z, light * (fade * sharpness * per_unit),
          box.has_bubbles ? sharpness : 0);
  }

 private:
  [[nodiscard]] KERNEL_FN int bits(int item, int which) const { return hash(item * 8 + which, box.seed); }
  [[nodiscard]] KERNEL_FN float uniform(int item, int which) const {
    return to_float(bits(item, which)) * 0x1p-32f + 0.5f;
  }

  // Half of the bubbles rise in a few trails.
  [[nodiscard]] KERNEL_FN bool is_in_trail(int item) const { return box.has_bubbles && item % 2 == 0; }

  [[nodiscard]] KERNEL_FN Vec3f offset_of(int item) const {
    constexpr int kTrails = 3;
    const int speed = 2 + (bits(item, 4) & 1);
    const auto along = [&](int axis, int eye, int drift, float swayed) {
      // The product of two uniform numbers gathers round the trail's axis.
      const int start = is_in_trail(item) && axis != 1
                            ? wrapping_sum(bits(-1 - item / 2 % kTrails, axis),
                                           to_int(to_float(bits(item, axis) >> 5) * uniform(item, 5)))
                            : bits(item, axis);
      const int moved = wrapping_sum(wrapping_sum(start, wrapping_product(drift, speed)), wrapping_product(eye, -1));
      return (fraction(to_float(moved) * 0x1p-32f + swayed / box.size + 0.5f) - 0.5f) * box.size;
    };
    return {along(0, box.eye.x, box.drift.x, sway->x), along(1, box.eye.y, box.drift.y, sway->y),
            along(2, box.eye.z, box.drift.z, sway->z)};
  }

  // Loose bubbles are those that waves have just beaten in, so they keep near the surface.
  [[nodiscard]] KERNEL_FN float presence(int item, float depth) const {
    constexpr float kDeepest = 3.0f, kFade = 0.3f;  // m; taste
    if (!box.has_bubbles || is_in_trail(item)) return 1;
    return saturate((kDeepest * square(uniform(item, 5)) - depth) / kFade);
  }

  // Taste: both kinds are pale, and glow against the sun.
  [[nodiscard]] KERNEL_FN Vec3f radiance(const Vec3f& direction, float depth) const {
    constexpr float kAsymmetry = 0.6f, kGlow = 0.5f, kSnowAlbedo = 0.3f, kBubbleAlbedo = 0.6f;
    const Vec3f sun = optics.sunlight_at(depth);
    return ((sun + optics.skylight_at(depth)) * (1 / kPi) +
            sun * (kGlow * henyey_greenstein(-dot(direction, optics.sun_ray), kAsymmetry))) *
           (box.has_bubbles ? kBubbleAlbedo : kSnowAlbedo);
  }

  // `hollowness` is from 0 to 1: a bubble is clear in the middle, and mirrors the bright surface in its upper rim.
  KERNEL_FN void splat(const Vec2f& centre, float radius, float inverse_depth, const Vec3f& light,
                       float hollowness) const {
    const PixelRect& rect = film.rect;
    const auto bound = [](float pixel, int first, int count) {
      return to_int(clamp(pixel - to_float(first), 0.0f, to_float(count)));
    };
    for (int y = bound(centre.y - radius - 1, rect.y, rect.height);
         y < bound(centre.y + radius + 2, rect.y, rect.height); ++y) {
      for (int x = bound(centre.x - radius - 1, rect.x, rect.width);
           x < bound(centre.x + radius + 2, rect.x, rect.width); ++x) {
        const Vec2f offset = Vec2f{to_float(x + rect.x) + 0.5f, to_float(y + rect.y) + 0.5f} - centre;
        const float from_centre = sqrt(dot(offset, offset));
        const int id = row_of(visibility, y, rect.width)[x];
        if (from_centre >= radius + 0.5f || (id & kSubmergedBit) == 0 || id == kSkyId ||
            abs(film.row(kInverseDepthPlane, y)[x]) > inverse_depth)
          continue;
        const float rim = 3 * square(square(min(from_centre / radius, 1.0f))) * max(1 - 0.8f * offset.y / radius, 0.0f);
        const Vec3f value = light * (saturate(radius + 0.5f - from_centre) * mix(1.0f, rim, hollowness));
        const auto add = [&](int plane, float steps) {
          constexpr float kMost = 0x1p21f;  // so that a thousand can overlap
          atomic_add(row_of(sums, plane * rect.height + y, rect.width) + x, nearest_int(min(steps, kMost)));
        };
        add(0, value.x);
        add(1, value.y);
        add(2, value.z);
      }
    }
  }
};

struct AddParticles {
  const int* sums;
  float step;  // of radiance
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const auto sum = [&](int plane) {
      return to_float(load(at, row_of(sums, plane * film.rect.height + at.y, film.rect.width)));
    };
    const Vec3<F> steps{sum(0), sum(1), sum(2)};
    if (any(steps.x + steps.y + steps.z > 0.0f)) film.add(at, steps * step);
  }
};

}  // namespace spindrift
