// What spray is drawn from, and what it is drawn on.
#pragma once

#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/mesh.h"
#include "kernels/spray/fragments.h"
#include "kernels/spray/sprite_bins.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

struct SprayCanvas {
  SpriteBins bins;
  TexelPair* noise;  // the froth map
  TexelPair* lace;
  const int* visibility;
  Film film;

  // In metres, from what `read` takes of a row. It is minus kBeyondAll under water, where no spray shows.
  template <class Read>
  [[nodiscard]] KERNEL_FN auto depth(int y, const Read& read) const {
    const auto id = read(row_of(visibility, y, film.rect.width));
    const auto inverse_depth = abs(read(film.row(kInverseDepthPlane, y)));
    return select((id & kSubmergedBit) == 0 || id == kSkyId, depth_of(inverse_depth, 0.5f * kBeyondAll),
                  decltype(inverse_depth)(-kBeyondAll));
  }
  template <class F>
  [[nodiscard]] KERNEL_FN F depth(Items<F> at) const {
    return depth(at.y, [&](const auto* row) { return load(at, row); });
  }
};

}  // namespace spindrift
