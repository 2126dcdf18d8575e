// The moon's disc and the stars. They are added to the sky's own pixels, and the water has the moon as a light.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/hash.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/sky/bright_disc.h"
#include "kernels/sky/shade_sky.h"
#include "kernels/surface/view.h"

namespace spindrift {

inline constexpr float kMoonRadius = 0.00452f;  // rad; measured: its mean angular radius

struct MoonDisc {
  Vec3f direction;  // unit
  Vec3f sunward;    // unit, across the disc
  Vec3f radiance;   // of its lit part, through the air; zero for no moon
  float phase;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> at(const Vec3<F>& ray, float pixel_angle) const {
    const Vec3<F> place = (ray - direction) * (1 / kMoonRadius);
    const F squared = dot(place, place);
    const float pixels = kMoonRadius / pixel_angle;
    if (!any(squared < square(1 + kDiscReach / pixels))) return {};
    // The terminator is half of an ellipse.
    const F along = dot(place, sunward);
    const F terminator = (1 - 2 * phase) * sqrt(max(1.0f - (squared - square(along)), 0.0f));
    return radiance * disc_cover(min(1.0f - sqrt(squared), along - terminator) * pixels, pixels);
  }
};

// At most one star in each cell of a cube round the eye.
struct Stars {
  float faintest;  // an irradiance above the air; 0 for no stars
  int seed;

  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> at(const Vec3<F>& ray, float pixel_angle) const {
    using I = IntOf<F>;
    constexpr float kCells = 40;      // from the middle of a face to its edge
    constexpr float kFilled = 0.3f;   // of the cells, which gives the 11,500 stars down to magnitude 6.7
    constexpr float kMargin = 0.18f;  // of a cell, which keeps a star's image within it
    constexpr float kLeastCellAngle = 0.47f / kCells;
    const Vec3<F> size{abs(ray.x), abs(ray.y), abs(ray.z)};
    const MaskOf<F> is_x = size.x > max(size.y, size.z);
    const MaskOf<F> is_y = !is_x && size.y > size.z;
    const Vec3<F> turned = select(is_x, Vec3<F>{ray.y, ray.z, ray.x}, select(is_y, Vec3<F>{ray.z, ray.x, ray.y}, ray));
    const F per_depth = kCells * reciprocal(abs(turned.z));
    const Vec2<F> cell{floor(turned.x * per_depth), floor(turned.y * per_depth)};
    const I face = select(is_x, I(0), select(is_y, I(1), I(2))) + select(turned.z < 0.0f, I(3), I(0));
    const I place = hash((to_int(cell.x) * 128 + to_int(cell.y)) * 8 + face, seed);
    const auto share = [](I bits) { return (to_float(bits & 0xFFFF) + 0.5f) * 0x1p-16f; };
    const Vec3<F> star{cell.x + mix(kMargin, 1 - kMargin, share(place)),
                       cell.y + mix(kMargin, 1 - kMargin, share(place >> 16)), turned.z * per_depth};
    const Vec3<F> chord = turned - normalized(star);
    constexpr float kImageRadius = 1.4f;  // pixels: the sum over a smaller image would flicker
    const float radius = kImageRadius * pixel_angle;
    const F image = square(max(1.0f - dot(chord, chord) * (1 / square(min(radius, kMargin * kLeastCellAngle))), 0.0f));
    if (!any(image > 0.0f)) return {};
    // Each magnitude has about three times as many stars as the last (Allen 1973).
    constexpr float kExponent = -0.85f, kRarest = 1e-4f;
    const I kind = hash(place, seed);
    const F rank = share(kind) * (1 / kFilled);
    const F irradiance = select(rank < 1.0f, faintest * power(rank + kRarest, kExponent), F(0.0f));
    constexpr Vec3f kHot{0.8f, 1.0f, 1.45f}, kCool{1.25f, 0.97f, 0.68f};  // taste
    return mix(kHot, kCool, share(kind >> 16)) * (irradiance * image * (3 / (kPi * square(radius))));
  }
};

struct NightSky {
  MoonDisc moon;
  Stars stars;
  Vec3f optical_depth;  // of the air and any fog, straight up

  [[nodiscard]] KERNEL_FN bool shows() const { return moon.radiance.y > 0 || stars.faintest > 0; }
};

struct ShadeNightSky {
  NightSky sky;
  CloudBackdrop backdrop;  // with no samples under a clear sky
  Film film;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    constexpr float kHorizonSine = 0.03f;  // which bounds the path through the air; taste
    const MaskOf<F> shows_sky = load(at, row_of(backdrop.visibility, at.y, film.rect.width)) == kSkyId;
    if (!any(shows_sky)) return;
    const View& view = backdrop.view;
    const Vec3<F> ray = view.ray_through(view.film_position(at));
    const float pixel_angle = 1 / view.projection.scale;
    Vec3<F> radiance = sky.moon.at(ray, pixel_angle);
    if (sky.stars.faintest > 0) {
      const Vec3<F> from_moon = ray - sky.moon.direction;
      const Vec3<F> stars =
          sky.stars.at(ray, pixel_angle) * exp(sky.optical_depth * -reciprocal(max(ray.y, 0.0f) + kHorizonSine));
      radiance = radiance + select(dot(from_moon, from_moon) > square(kMoonRadius), stars, Vec3<F>{});
    }
    if (!any(radiance.y > 0.0f)) return;
    if (backdrop.samples != nullptr) radiance = radiance * backdrop.at(at).w;
    film.add(at, select(shows_sky, radiance, Vec3<F>{}));
  }
};

}  // namespace spindrift
