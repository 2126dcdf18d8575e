// Resamples a face into its part of a lens's picture.
#pragma once

#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/film/lens.h"
#include "kernels/film/output_image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// The filter is bilinear. One with negative lobes would ring round glints, and clamping it would keep the light passes
// from adding up.
struct WarpFace {
  FaceMap map;
  Projection projection;  // the face's, with the rectangle that `face` holds
  OutputImage face;       // linear: its colour and alpha, and then all of the layers
  PixelRect cell;         // of the canvas, within the film's rectangle
  Film film;
  FilmLayers layers;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {cell.width, cell.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> in_cell) const {
    const PixelRect& rect = projection.rect;
    const LensRay<F> ray =
        map.lens.ray_through(Vec2<F>{to_float(columns(in_cell) + cell.x) + 0.5f, to_float(in_cell.y + cell.y) + 0.5f});
    const Vec2<F> place = map.film_of(ray.direction) * projection.scale + (projection.centre - Vec2f{0.5f, 0.5f});
    const Vec2<F> corner{clamp(floor(place.x), to_float(rect.x), to_float(rect.x + rect.width - 2)),
                         clamp(floor(place.y), to_float(rect.y), to_float(rect.y + rect.height - 2))};
    const Vec2<F> share{saturate(place.x - corner.x), saturate(place.y - corner.y)};
    const int row_step = face.pitch * face.layout.pixel_bytes() / 4;
    const IntOf<F> index = (to_int(corner.y) - rect.y) * row_step + (to_int(corner.x) - rect.x);
    const auto sample = [&](int channel) KERNEL_INLINE {
      const float* top = face.words(0, channel);
      const auto along = [&](const float* row) { return mix(gather(row, index), gather(row + 1, index), share.x); };
      return mix(along(top), along(top + row_step), share.y) * ray.cover;
    };

    const Items<F> at{in_cell.x + cell.x - film.rect.x, in_cell.y + cell.y - film.rect.y, in_cell.count};
    film.write(at, Vec3<F>{sample(0), sample(1), sample(2)});
    // Outside the image circle the picture is black, and is as opaque as the sky.
    if (film.has_alpha)
      store(at, film.row(kAlphaPlane, at.y), sample(3) + (film.is_sky_clear ? F(0.0f) : 1.0f - ray.cover));
    KERNEL_NO_UNROLL
    for (int plane = 0; plane < layers.light_planes + layers.matte_count; ++plane)
      store(at, layers.row(plane, at.y), sample(kColourChannels + plane));
  }
};

}  // namespace spindrift
