// From the film to the picture: silhouettes smoothed, bloom, exposure, and the display's curves.
#pragma once

#include "kernels/film/bloom.h"
#include "kernels/film/display.h"
#include "kernels/film/film.h"
#include "kernels/film/print.h"

namespace spindrift {

// Pixels that smoothing looks along a silhouette each way. It looks one up and down.
inline constexpr int kEdgeReach = 4;

template <class F>
struct Premultiplied {
  Vec3<F> light;
  F alpha;
};

struct Develop {
  Film film;
  PixelRect rect;  // of the picture, within the film's
  bool smooths_edges;
  Layer glow;         // half the size of the picture
  float bloom;        // the share of light that goes into it
  float exposure;     // for a display
  float linear_gain;  // for linear output
  ToneCurve tone_curve;
  Print print;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {rect.width, rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> out) const {
    const Items<F> at{out.x + rect.x - film.rect.x, out.y + rect.y - film.rect.y, out.count};
    Premultiplied<F> pixel = smooths_edges ? smoothed(at) : Premultiplied<F>{film.light(at), film.alpha(at)};
    const IntOf<F> x = columns(out) + rect.x;
    const int y = out.y + rect.y;
    if (bloom > 0) {
      const auto spread = [&](int plane) { return glow.enlarged(plane, Items<F>{out.x + rect.x, y, out.count}); };
      pixel.light = mix(pixel.light, Vec3<F>{spread(0), spread(1), spread(2)}, bloom);
    }
    if (print.layout.format == PixelFormat::kLinear) {
      print.store_vector(out, 0, pixel.light * linear_gain);
      store(out, print.words(out.y, 3), pixel.alpha);
      return;
    }
    const IntOf<F> alpha = round_to_int(pixel.alpha * 255.0f);
    const F gain = film.has_alpha ? select(alpha > 0, reciprocal(max(pixel.alpha, 1e-3f)), F(0.0f)) : F(1.0f);
    const IntOf<F> rgb = display_bytes(pixel.light * (gain * exposure), tone_curve, x, y);
    if (print.layout.format == PixelFormat::kRgb) {
      store_rgb(out, print.row(out.y), rgb);
    } else {
      store(out, print.words(out.y), float_from_bits(rgb | alpha << 24));
    }
  }

 private:
  template <class F>
  [[nodiscard]] KERNEL_FN F nearness(Items<F> at, int right, int down) const {
    const float* row = film.row(kNearnessPlane, clamp(at.y + down, 0, film.rect.height - 1));
    const bool is_inside = at.x + right >= 0 && at.x + at.count + right <= film.rect.width;
    return is_inside ? load(at, row + right) : gather(row, clamp(columns(at) + right, 0, film.rect.width - 1));
  }

  // The sea's silhouettes lie nearly level, and so step a pixel at a time. Across one, a pixel takes as much of its
  // neighbour's colour as that neighbour's surface has of the pixel's own row nearby (after Reshetov 2009).
  template <class F>
  [[nodiscard]] KERNEL_FN Premultiplied<F> smoothed(Items<F> at) const {
    const F own = nearness(at, 0, 0);
    const F above = nearness(at, 0, -1);
    const F below = nearness(at, 0, 1);
    const Vec3<F> light = film.light(at);
    // Nearness is linear across a plane, so a silhouette is a kink.
    const F kink = abs(above + below - 2.0f * own) * reciprocal(max(max(own, 1e-20f), max(above, below)));
    const F strength = select(min(own, min(above, below)) == kAlreadySmooth, F(0.0f), smoothstep(0.08f, 0.2f, kink));
    if (!any(strength > 0.0f)) return {light, film.alpha(at)};
    const MaskOf<F> is_up = abs(above - own) > abs(below - own) || (above == 0.0f && own > 0.0f);
    const F gap = select(is_up, above, below) - own;
    const F per_gap = gap * reciprocal(square(gap) + 1e-30f);
    F share = 0.0f;
    for (int right = -kEdgeReach; right <= kEdgeReach; ++right)
      share = share + saturate((nearness(at, right, 0) - own) * per_gap);
    share = min(share * (1.0f / (2 * kEdgeReach + 1)), 0.5f) * strength;
    const Items<F> up{at.x, max(at.y - 1, 0), at.count};
    const Items<F> down{at.x, min(at.y + 1, film.rect.height - 1), at.count};
    const Vec3<F> other = select(is_up, film.light(up), film.light(down));
    // Weighted as the display will show them, or one spark would whiten its neighbour. Alpha must be true coverage.
    const F own_weight = (1.0f - share) * reciprocal(1.0f + luminance(light) * exposure);
    const F other_weight = share * reciprocal(1.0f + luminance(other) * exposure);
    const F taken = film.has_alpha ? share : other_weight * reciprocal(own_weight + other_weight);
    return {mix(light, other, taken), mix(film.alpha(at), select(is_up, film.alpha(up), film.alpha(down)), taken)};
  }
};

}  // namespace spindrift
