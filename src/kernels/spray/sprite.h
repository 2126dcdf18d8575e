// A particle on the film, as an elliptical splat (Zwicker and others 2001). The shutter, the lens and the pixel widen
// the ellipse, and thin it by as much, so its light does not depend on them.
#pragma once

#include <array>

#include "kernels/film/circle_of_confusion.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/spray/particle.h"
#include "kernels/surface/view.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {

// The share of the noise map's period that a sprite's radius spans.
inline constexpr float kSpritePattern = 1.0f / 12, kSheetPattern = 1.0f / 5;  // taste

inline constexpr int kFrothDetail = 16, kSheetDetail = 32;

struct alignas(16) Sprite {
  Vec2f centre, half_size;  // pixels of the whole image, or samples of mist; the second bounds the ellipse
  float xx, xy, yy;         // the symmetric matrix that takes the ellipse to the unit disc
  float opacity;            // of froth; for the other kinds, the optical depth at the centre
  float depth, half_depth;  // m
  float sun, sky;
  Vec2f pattern;
  float presence;
  float detail;  // log2 of the noise map's size that suits it; plus kFrothDetail or kSheetDetail; 0 for a drop

  // A sheet counts as froth.
  [[nodiscard]] KERNEL_FN ParticleKind kind() const {
    return detail >= to_float(kFrothDetail) ? ParticleKind::kFroth
           : detail > 0                     ? ParticleKind::kMist
                                            : ParticleKind::kDrop;
  }

  template <class F>
  [[nodiscard]] KERNEL_FN Vec2<F> on_disc(const Vec2<F>& pixel) const {
    const Vec2<F> offset = pixel - centre;
    return {offset.x * xx + offset.y * xy, offset.x * xy + offset.y * yy};
  }

  // `place` is on the disc, or anywhere for a lane that is not used.
  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> noise_at(TexelPair* map, const Vec2<F>& place, int size_log2) const {
    using I = IntOf<F>;
    const float span = detail >= to_float(kSheetDetail) ? kSheetPattern : kSpritePattern;
    const auto fixed = [&](F along) { return to_int(clamp(along, -1.0f, 1.0f) * (span * 0x1p32f)); };
    Channels<I> sums{};
    noise_map(map).add_tap(sums,
                           wrapping_sum(Vec2<I>{fixed(place.x), fixed(place.y)}, convert<I>(fixed_position(pattern))),
                           size_log2, I(kFullWeight));
    return lace_format().decode(sums);
  }
};
inline constexpr int kSpriteRecords = sizeof(Sprite) / sizeof(Quad<float>);

struct SpriteList {
  Sprite* sprites;
  int* count;  // which goes on past the capacity
  int capacity;
};

struct SpriteProjector {
  View view;
  Vec3f eye_velocity;  // m/s
  float open_time;     // s for which the shutter is open, in this sample
  CircleOfConfusion circle;
  float largest;    // pixels: the radius at which a particle is too near to draw
  float mist_step;  // pixels
  CloudLayer clouds;
  Vec3f sun_direction;
  SpriteList out;

  template <class F>
  KERNEL_FN void add(ParticleKind kind, const Particle<F>& particle) const {
    if (!any(particle.presence > kLeastPresence)) return;
    const Projection& projection = view.projection;
    const Vec3<F> in_view = view.to_view_curved(particle.position);
    const F per_depth = reciprocal(projection.divisor(max(in_view.z, projection.near)));
    const F scale = per_depth * projection.scale;
    const Vec2<F> film = Vec2<F>{in_view.x, in_view.y} * (projection.is_perspective() ? per_depth : F(0.0f));
    const auto on_film = [&](const Vec3<F>& world) {
      const Vec3<F> v = view.to_view(world);
      return (Vec2<F>{v.x, v.y} - film * v.z) * scale;
    };

    // As matrices of squared semi-axes, which add as covariances do. The splat's variance is an eighth of its own.
    constexpr float kPerDisc = 2, kPerStreak = 8.0f / 12;
    constexpr float kLeastRadius = 1.35f;  // pixels: the sum over a smaller splat would flicker
    const float step = kind == ParticleKind::kMist ? mist_step : 1;
    const F level = square(particle.radius * scale);
    // Each is seen along its own ray, and not along the view's axis, so that it stays the same as the camera turns.
    const Covariance<F> own =
        Covariance<F>{level, level, 0.0f} + outer_product(film, level) +
        outer_product(on_film(particle.stretch), 1.0f) +
        outer_product(on_film(Vec3<F>{0.0f, 1.0f, 0.0f}), square(particle.half_height) - square(particle.radius));
    const F blur = kPerDisc * square(circle.radius(per_depth)) + square(kLeastRadius * step);
    const bool is_froth = kind == ParticleKind::kFroth || kind == ParticleKind::kSheet;
    const Covariance<F> whole =
        own + Covariance<F>{blur, blur, 0.0f} +
        outer_product(on_film(particle.velocity - eye_velocity), is_froth ? 0 : kPerStreak * square(open_time));
    const auto area_of = [](const Covariance<F>& c) {
      return sqrt(max(c.xx * c.zz - square(c.xz), 1e-6f * c.xx * c.zz));
    };
    const F area = area_of(whole);  // over pi
    const Vec2<F> half_size{sqrt(whole.xx), sqrt(whole.zz)};
    const F presence = particle.presence * smoothstep(largest, 0.5f * largest, max(half_size.x, half_size.y));
    const Vec2<F> corner{to_float(projection.rect.x), to_float(projection.rect.y)};
    const Vec2<F> centre = Vec2<F>{in_view.x, in_view.y} * scale + projection.centre;
    const Vec2f middle{0.5f * to_float(projection.rect.width), 0.5f * to_float(projection.rect.height)};
    const MaskOf<F> is_seen = presence > kLeastPresence && in_view.z > projection.near &&
                              abs(centre.x - corner.x - middle.x) < middle.x + half_size.x &&
                              abs(centre.y - corner.y - middle.y) < middle.y + half_size.y;
    if (!any(is_seen)) return;

    // The inverse of the matrix's square root.
    const F per_root = step * reciprocal(area * sqrt(whole.xx + whole.zz + 2.0f * area));
    // The splat (1 - r^2)^2 has a mean of a third.
    const F opacity =
        (is_froth ? area_of(own) * particle.density
                  : (3 / kPi) * particle.density * presence * square(scale) * sqrt(1.0f + dot(film, film))) *
        reciprocal(area);
    constexpr float kSharpness = 1.7f;  // texels in the radius of the blur; taste
    const F texels_log2 =
        clamp(0.5f * log2(area * reciprocal(blur) *
                          square(kSharpness / (kind == ParticleKind::kSheet ? kSheetPattern : kSpritePattern))),
              1.0f, to_float(kNoiseMapSizeLog2));
    const F detail = kind == ParticleKind::kDrop ? F(0.0f)
                                                 : texels_log2 + to_float(kind == ParticleKind::kSheet ? kSheetDetail
                                                                          : is_froth                   ? kFrothDetail
                                                                                                       : 0);
    const F unshadowed = clouds.map != nullptr ? clouds.shadow(horizontal(particle.position), sun_direction) : F(1.0f);
    const auto sampled = [&](F pixel) { return (pixel - 0.5f) * (1 / step) + 0.5f; };
    append(is_seen, reinterpret_cast<Quad<float>*>(out.sprites), out.count, out.capacity,
           std::array<Quad<F>, kSpriteRecords>{
               {{sampled(centre.x), sampled(centre.y), half_size.x * (1 / step), half_size.y * (1 / step)},
                {(whole.zz + area) * per_root, -whole.xz * per_root, (whole.xx + area) * per_root, opacity},
                {in_view.z, particle.radius, particle.sun * unshadowed, particle.sky},
                {particle.pattern.x, particle.pattern.y, presence, detail}}});
  }
};

}  // namespace spindrift
