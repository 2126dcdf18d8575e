// The images of objects in the water. Ripples scatter them from one pixel to the next, so the sea's shader leaves them
// in planes of their own, which are filtered before they take the place of the mirrored sky.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

// For each pixel of the film.
struct ReflectionPlanes {
  float* sharpness;       // above 0 where the others are set; 1 keeps the pixel's own image, and less blurs it
  Quad<float>* objects;   // their radiance, premultiplied, and their cover
  Quad<float>* mirrored;  // what the sky adds to the pixel, and the share of a mirrored radiance that reaches it
  int sample;
};

// A 3 by 3 binomial filter, which gives each place of the 2 by 2 pattern of rays the same weight.
struct AddObjectReflections {
  ReflectionPlanes planes;
  Film film;  // of one sample

  [[nodiscard]] KERNEL_FN Extent extent() const { return {film.rect.width, film.rect.height}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int width = film.rect.width;
    const F sharpness = load(at, row_of(planes.sharpness, at.y, width));
    if (!any(sharpness > 0.0f)) return;
    Vec3<F> radiance{};
    F cover = 0.0f;
    for (int down = -1; down <= 1; ++down) {
      const int y = clamp(at.y + down, 0, film.rect.height - 1);
      for (int right = -1; right <= 1; ++right) {
        const bool is_inside = at.x + right >= 0 && at.x + at.count + right <= width;
        const auto read = [&](const auto* plane) {
          const auto* row = row_of(plane, y, width);
          return is_inside ? load(at, row + right) : gather(row, clamp(columns(at) + right, 0, width - 1));
        };
        const MaskOf<F> is_set = read(planes.sharpness) > 0.0f;
        const Quad<F> tap = read(planes.objects);
        const F weight = mix(F((down == 0 ? 0.5f : 0.25f) * (right == 0 ? 0.5f : 0.25f)),
                             F(down == 0 && right == 0 ? 1.0f : 0.0f), sharpness);
        radiance = radiance + select(is_set, xyz(tap), Vec3<F>{}) * weight;
        cover = cover + select(is_set, tap.w, F(0.0f)) * weight;
      }
    }
    const Quad<F> mirrored = load(at, row_of(planes.mirrored, at.y, width));
    const Vec3<F> light =
        film.light(at) + select(sharpness > 0.0f, radiance * mirrored.w - xyz(mirrored) * cover, Vec3<F>{});
    store(at, film.row(0, at.y), max(light.x, 0.0f));
    store(at, film.row(1, at.y), max(light.y, 0.0f));
    store(at, film.row(2, at.y), max(light.z, 0.0f));
  }
};

}  // namespace spindrift
