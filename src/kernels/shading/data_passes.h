// Data passes (AOVs) at each pixel's centre, for compositing and training: depth, normal, position, motion, foam, id.
#pragma once

#include <array>
#include <cmath>

#include "kernels/film/lens.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/raster/projection.h"
#include "kernels/sea/wave_field.h"
#include "kernels/shading/edge_foam.h"
#include "kernels/surface/picture_rays.h"
#include "kernels/surface/sea_point.h"
#include "kernels/surface/view.h"

namespace spindrift {

// In the id pass. Each object's follows these.
inline constexpr int kSkyNumber = 0, kSeaNumber = 1, kGroundNumber = 2, kFirstObjectNumber = 3;
inline constexpr std::array kPixelIdNames{"sky", "sea", "ground"};

struct RecordDataPasses {
  VisibleSea sea;
  FoamCover foam_cover;
  FaceMap map;
  PixelRect rect;  // of the canvas
  Vec2f anchor;    // the world's x and z
  // Only for motion: the waves and the view of the next frame, from this frame's anchor.
  WaveField next_waves;
  View next_view;
  LensModel next_lens;
  const Quad<float>* poses;
  const Quad<float>* next_poses;
  OutputImage image;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> out) const {
    const PictureRay<F> ray = picture_ray(sea, map, rect, out);
    const MaskOf<F> is_object = ray.shows_object();
    const MaskOf<F> is_solid = ray.hits() || is_object;
    const PixelLayout& layout = image.layout;
    const auto put = [&](Aov pass, int channel, F on_surface, F on_sky) {
      if (layout.has(pass))
        store(out, image.words(out.y, layout.first_channel(pass) + channel), select(is_solid, on_surface, on_sky));
    };
    const auto put_vector = [&](Aov pass, const Vec3<F>& v) {
      if (layout.has(pass)) image.store_vector(out, layout.first_channel(pass), select(is_solid, v, Vec3<F>{}));
    };

    SeaHit<F> hit{};
    Vec3<F> normal{};
    F foam = 0.0f;
    if (any(ray.hits())) {
      hit = sea_hit(sea, ray);
      if (layout.has(Aov::kNormal) || layout.has(Aov::kFoam)) {
        const SeaPoint<F> point = sea_point(sea, ray, hit);
        normal = select(ray.hits_ground(), normal_of(hit.mesh_slope), normal_of(point.slope));
        foam = select(ray.hits_ground(), foam, foam_cover.at(sea, point));
      }
    }
    const Quad<F> object = object_point(sea, map, ray);
    const F depth = select(is_object, object.w, hit.depth);
    const Vec3<F> position = position_at_depth(sea.view, ray, depth);
    put(Aov::kDepth, 0, picture_depth(map, ray, depth), INFINITY);
    put_vector(Aov::kNormal, select(is_object, xyz(object), normal));
    put_vector(Aov::kPosition, position + Vec3f{anchor.x, 0, anchor.y});
    put(Aov::kFoam, 0, select(is_object, F(0.0f), foam), 0.0f);
    const F of_surface = select(ray.hits_ground(), F(to_float(kGroundNumber)), F(to_float(kSeaNumber)));
    put(Aov::kId, 0, select(is_object, to_float(ray.object()) + to_float(kFirstObjectNumber), of_surface),
        to_float(kSkyNumber));
    if (!layout.has(Aov::kMotion)) return;
    // Through a lens, the ray may pass beside its triangle, whose height would then move the point off it.
    const F height = map.is_on() ? position.y + sea.view.drop_at(horizontal(position)) : hit.height;
    Vec3<F> water = any(ray.hits()) ? water_motion(ray, hit, {position.x, height, position.z}) : Vec3<F>{};
    if (any(is_object)) {
      const Vec3<F> next =
          pose_of(next_poses, ray.object()).to_world(pose_of(poses, ray.object()).to_object_space(position));
      water = select(is_object,
                     motion(sea.view.to_view(position - sea.view.eye), next_view.to_view(next - next_view.eye)), water);
    }
    const Vec3<F> sky = sea.view.projection.is_perspective()
                            ? motion(sea.view.to_view(ray.direction), next_view.to_view(ray.direction))
                            : Vec3<F>{};
    put(Aov::kMotion, 0, water.x, sky.x);
    put(Aov::kMotion, 1, water.y, sky.y);
    put(Aov::kMotion, 2, water.z, 0.0f);
  }

 private:
  // `position` is on a flat earth.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> water_motion(const PixelRay<F>& ray, const SeaHit<F>& hit,
                                               const Vec3<F>& position) const {
    const Vec3<F> step = sample_displacement(next_waves, hit.rest, hit.spacing).offset -
                         sample_displacement(sea.waves, hit.rest, hit.spacing).offset;
    return motion(sea.view.to_view_curved(position),
                  next_view.to_view_curved(select(ray.hits_ground(), position, position + step)));
  }

  // Each is in the space of its own view.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> motion(const Vec3<F>& now, const Vec3<F>& next) const {
    if (map.is_on()) {
      const Vec3<F> from = map.to_camera(now);
      const Vec3<F> to = map.to_camera(next);
      const Vec2<F> step = map.lens.offset(map.lens.pixel_of(from), next_lens.pixel_of(to));
      return {step.x, step.y, map.lens.depth_of(to) - map.lens.depth_of(from)};
    }
    const Vec2<F> pixels = next_view.pixel_of(next) - sea.view.pixel_of(now);
    return {pixels.x, pixels.y, next.z - now.z};
  }
};

}  // namespace spindrift
