// Shares out the sample that has just been added to the film among the light passes and the mattes.
#pragma once

#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/sky/sky_map.h"
#include "kernels/surface/sea_point.h"

namespace spindrift {

struct SplitSample {
  VisibleSea sea;
  Sky sky;
  SampleParts parts;
  Film film;
  FilmLayers layers;

  [[nodiscard]] KERNEL_FN Extent extent() const { return layers.size; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRay<F> ray = pixel_ray(sea, at);
    const F object_cover = load(at, parts.part(SampleParts::kObjectCover).row(0, at.y));
    const F uncovered = film.weight * (1.0f - object_cover);
    if (layers.matte_count > 0) {
      layers.add_cover(at, kSeaMatte, select(ray.id == kSkyId || ray.hits_ground(), F(0.0f), uncovered));
      layers.add_cover(at, kGroundMatte, select(ray.hits_ground(), uncovered, F(0.0f)));
    }
    if (layers.light_planes > 0) split_light(at, ray, uncovered);
  }

 private:
  // The light that the air adds before this depth.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> haze_before(const PixelRay<F>& ray, const Vec3<F>& airlight, F depth) const {
    return airlight - airlight * exp(sky.air_extinction * -distance_along(sea.view, ray, depth));
  }

  template <class F>
  KERNEL_FN void split_light(Items<F> at, const PixelRay<F>& ray, F uncovered) const {
    const Vec3<F> none{};
    const auto add_from_sea = [&](Aov pass, SampleParts::Plane part) KERNEL_INLINE {
      layers.add_light(at, pass, select(ray.hits_sea_from_above(), parts.part(part).light(at) * uncovered, none));
    };
    add_from_sea(Aov::kReflection, SampleParts::kReflection);
    add_from_sea(Aov::kGlitter, SampleParts::kGlitter);
    add_from_sea(Aov::kWhitewater, SampleParts::kFoam);

    const Vec3<F> airlight = select(ray.is_submerged(), none, sky.airlight(ray.direction));
    Vec3<F> haze{};
    if (any(ray.hits()))
      haze = select(ray.hits(), haze_before(ray, airlight, sea_hit(sea, ray).depth) * uncovered, none);
    // The film has the depth of the nearest object in a pixel, which stands for all of them.
    const Vec3<F> objects = parts.part(SampleParts::kObjects).light(at) * film.weight;
    const Vec3<F> veil = haze_before(ray, airlight, film.depth(at)) * (film.weight - uncovered);
    const Vec3<F> on_objects{min(veil.x, objects.x), min(veil.y, objects.y), min(veil.z, objects.z)};
    layers.add_light(at, Aov::kObjects, objects - on_objects);
    layers.add_light(at, Aov::kHaze, haze + on_objects);

    // The rest is the light of what the pixel shows: the sky, the land, or the water itself.
    const Vec3<F> rest = layers.remainder(at, film);
    const MaskOf<F> is_land = ray.hits_ground() && !ray.is_submerged();
    layers.add_light(at, Aov::kHaze, select(ray.id == kSkyId, rest, none));
    layers.add_light(at, Aov::kObjects, select(is_land, rest, none));
    layers.add_light(at, Aov::kBody, select(ray.id == kSkyId || is_land, none, rest));
  }
};

}  // namespace spindrift
