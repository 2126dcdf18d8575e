// Sums the optical depth of mist or of drops, and their light. The sums are in fixed point, so order does not matter.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/fragments.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_canvas.h"
#include "kernels/spray/sprite.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Optical depth alone, and then times the sun's share, the sky's, and the transmittance of the air before it.
template <class F>
using MistSums = Quad<F>;

// `air_extinction` is per metre.
template <ParticleKind Kind, class F>
KERNEL_FN MistSums<F> sum_mist(const SprayCanvas& canvas, Items<F> at, F depth, float air_extinction) {
  constexpr float kSteps = 0x1p14f;  // in a unit of optical depth
  constexpr float kDensest = 8;      // so that 16,000 of the densest can overlap
  Quad<IntOf<F>> sums{0, 0, 0, 0};
  canvas.bins.for_each(Kind, at, [&](const Sprite& sprite, const Vec2<F>& centre) KERNEL_INLINE {
    const Vec2<F> place = sprite.on_disc(centre);
    F density = square(max(1.0f - dot(place, place), 0.0f)) *
                saturate(0.5f + (depth - sprite.depth) * (0.5f / sprite.half_depth));
    if (!any(density > 0.0f)) return;
    if constexpr (Kind == ParticleKind::kMist) {
      // (x + 1)^2 / 2 has a mean of 1, and is linear in the map's channels, so filtering keeps it.
      const Channels<F> texel = sprite.noise_at(canvas.noise, place, to_int(sprite.detail));
      density = density * max(1.0f + texel.a + 0.5f * texel.b, 0.0f);
    }
    const F steps = min(density * sprite.opacity, kDensest) * kSteps;
    const float clear = 1 / (1 + air_extinction * max(sprite.depth, 0.0f));
    sums = {sums.x + nearest_int(steps), sums.y + nearest_int(steps * sprite.sun),
            sums.z + nearest_int(steps * sprite.sky), sums.w + nearest_int(steps * clear)};
  });
  const auto unit = [](IntOf<F> steps) { return to_float(steps) * (1 / kSteps); };
  return {unit(sums.x), unit(sums.y), unit(sums.z), unit(sums.w)};
}

// The samples of mist: a plane for each of the sums, and then the depth that they were taken to.
struct MistImage {
  static constexpr int kDepthPlane = 4, kPlanes = 5;

  float* planes;  // null for no mist
  PixelRect rect;
  int step_log2;

  [[nodiscard]] KERNEL_FN float* row(int plane, int y) const {
    return row_of(planes, plane * rect.height + y, rect.width);
  }

  // Bilateral upsampling (Kopf and others 2007), at pixels of the whole image: a sample counts for less, the further
  // its depth is from the pixel's.
  template <class F>
  [[nodiscard]] KERNEL_FN MistSums<F> at(Items<F> pixels, F depth) const {
    const IntOf<F> left = (columns(pixels) >> step_log2) - rect.x;
    const int top = (pixels.y >> step_log2) - rect.y;
    const auto read = [&](int plane, int corner) KERNEL_INLINE {
      return gather(RowPart{row(plane, top + (corner >> 1)), rect.width, (pixels.x >> step_log2) - rect.x},
                    left + (corner & 1));
    };
    if (planes == nullptr || !any(read(0, 0) + read(0, 1) + read(0, 2) + read(0, 3) > 0.0f)) return {};
    const int mask = (1 << step_log2) - 1;
    const F right = to_float(columns(pixels) & mask) * (1 / to_float(mask + 1));
    const float down = to_float(pixels.y & mask) / to_float(mask + 1);
    constexpr float kTolerance = 0.05f;  // of the depth; taste
    MistSums<F> sums{};
    F total = 1e-30f;
    KERNEL_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const F other = read(kDepthPlane, corner);
      const F mismatch = abs(other - depth) * reciprocal(max(abs(other), abs(depth)) + 1e-6f);
      const F weight = ((corner & 1) != 0 ? right : 1.0f - right) * (corner > 1 ? down : 1 - down) *
                       reciprocal(square(kTolerance) + square(mismatch));
      sums = {sums.x + read(0, corner) * weight, sums.y + read(1, corner) * weight, sums.z + read(2, corner) * weight,
              sums.w + read(3, corner) * weight};
      total = total + weight;
    }
    const F scale = select(depth > -kBeyondAll, reciprocal(total), F(0.0f));
    return {sums.x * scale, sums.y * scale, sums.z * scale, sums.w * scale};
  }
};

struct DrawMist {
  SprayCanvas canvas;
  float air_extinction;
  MistImage out;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {out.rect.width, out.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const PixelRect& film = canvas.film.rect;
    const IntOf<F> x = clamp(((columns(at) + out.rect.x) << out.step_log2) - film.x, 0, film.width - 1);
    const F depth = canvas.depth(clamp(((at.y + out.rect.y) << out.step_log2) - film.y, 0, film.height - 1),
                                 [&](const auto* row) { return gather(row, x); });
    const MistSums<F> sums = sum_mist<ParticleKind::kMist>(canvas, at, depth, air_extinction);
    store(at, out.row(0, at.y), sums.x);
    store(at, out.row(1, at.y), sums.y);
    store(at, out.row(2, at.y), sums.z);
    store(at, out.row(3, at.y), sums.w);
    store(at, out.row(MistImage::kDepthPlane, at.y), depth);
  }
};

}  // namespace spindrift
