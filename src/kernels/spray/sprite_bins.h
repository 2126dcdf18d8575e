// Lists the sprites of each kind that touch each tile, by a count, a prefix sum and a fill. Their order is left to
// chance, so nothing that reads the lists may depend on it.
#pragma once

#include <array>

#include "kernels/device/kernel.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/sprite.h"

namespace spindrift {

// The tiles of one kind. Positions count from the rectangle's corner.
struct SpriteTiles {
  static constexpr int kHalfWidth = 16;  // a whole number of batches of pixels
  static constexpr int kHeight = 16;

  PixelRect rect;
  int first_list;

  [[nodiscard]] KERNEL_FN int per_row() const { return (rect.width + 2 * kHalfWidth - 1) / (2 * kHalfWidth); }
  [[nodiscard]] KERNEL_FN int end_list() const {
    return first_list + per_row() * ((rect.height + kHeight - 1) / kHeight);
  }
  [[nodiscard]] KERNEL_FN int list_at(int x, int y) const {
    return first_list + y / kHeight * per_row() + x / (2 * kHalfWidth);
  }
};

// An entry holds a sprite's index, a bit for each half of the tile that it touches, and its first and last rows there.
struct SpriteBins {
  static constexpr int kIndexShift = 10;
  static constexpr int kMaxSprites = 1 << (31 - kIndexShift);

  std::array<SpriteTiles, 3> tiles;  // by ParticleKind
  const Sprite* sprites = nullptr;
  int* counts = nullptr;
  int* starts = nullptr;  // one more than there are lists
  int* entries = nullptr;
  int capacity = 0;

  // The samples of mist lie on the whole image's own grid, and surround every pixel of the film.
  static KERNEL_FN SpriteBins over(const PixelRect& film, int mist_step_log2) {
    const auto sample = [&](int pixel) { return pixel >> mist_step_log2; };
    const SpriteTiles froth{film, 0};
    const SpriteTiles mist{{sample(film.x), sample(film.y), sample(film.x + film.width - 1) - sample(film.x) + 2,
                            sample(film.y + film.height - 1) - sample(film.y) + 2},
                           froth.end_list()};
    return {{froth, mist, {film, mist.end_list()}}};
  }

  [[nodiscard]] KERNEL_FN const SpriteTiles& of(ParticleKind kind) const { return tiles[static_cast<int>(kind)]; }
  [[nodiscard]] KERNEL_FN int list_count() const { return of(ParticleKind::kDrop).end_list(); }

  template <class F>
  [[nodiscard]] KERNEL_FN bool has_any(ParticleKind kind, Items<F> at) const {
    const int list = of(kind).list_at(at.x, at.y);
    return starts[list] < starts[list + 1];
  }

  // Calls `visit` with each sprite of a kind that may touch these items, and with the items' centres.
  template <class F, class Visit>
  KERNEL_FN void for_each(ParticleKind kind, Items<F> at, const Visit& visit) const {
    const SpriteTiles& own = of(kind);
    const Vec2<F> centres{to_float(columns(at) + own.rect.x) + 0.5f, to_float(at.y + own.rect.y) + 0.5f};
    const int list = own.list_at(at.x, at.y);
    const int half = 256 << (at.x / SpriteTiles::kHalfWidth & 1);
    const int row = at.y % SpriteTiles::kHeight;
    const int end = min(starts[list + 1], capacity);
    for (int slot = starts[list]; slot < end; ++slot) {
      const int entry = entries[slot];
      if ((((entry & half) - 1) | (row - (entry >> 4 & 15)) | ((entry & 15) - row)) >= 0)
        visit(sprites[entry >> kIndexShift], centres);
    }
  }
};

struct BinSprites {
  SpriteList list;
  SpriteBins bins;
  bool fills;  // or else counts

  [[nodiscard]] KERNEL_FN Extent extent() const { return {list.capacity}; }

  KERNEL_FN void operator()(int item) const {
    if (item >= *list.count) return;
    const Sprite& sprite = list.sprites[item];
    const SpriteTiles& tiles = bins.of(sprite.kind());
    const PixelRect& rect = tiles.rect;
    const auto within = [](float pixel, int first, int count) {
      return clamp(floor_to_int(pixel) - first, 0, count - 1);
    };
    const int left = within(sprite.centre.x - sprite.half_size.x, rect.x, rect.width) / SpriteTiles::kHalfWidth;
    const int right = within(sprite.centre.x + sprite.half_size.x, rect.x, rect.width) / SpriteTiles::kHalfWidth;
    const int top = within(sprite.centre.y - sprite.half_size.y, rect.y, rect.height);
    const int bottom = within(sprite.centre.y + sprite.half_size.y, rect.y, rect.height);
    for (int y = top - top % SpriteTiles::kHeight; y <= bottom; y += SpriteTiles::kHeight) {
      const int rows = max(top - y, 0) << 4 | min(bottom - y, SpriteTiles::kHeight - 1);
      for (int half = left & ~1; half <= right; half += 2) {
        const int which = tiles.list_at(half * SpriteTiles::kHalfWidth, y);
        const int before = atomic_add(bins.counts + which, fills ? -1 : 1);
        if (!fills || bins.starts[which + 1] - before >= bins.capacity) continue;
        bins.entries[bins.starts[which + 1] - before] =
            item << SpriteBins::kIndexShift | (half >= left ? 256 : 0) | (half < right ? 512 : 0) | rows;
      }
    }
  }
};

template <>
inline constexpr Extent kCpuTaskItems<BinSprites>{4096, 1};

}  // namespace spindrift
