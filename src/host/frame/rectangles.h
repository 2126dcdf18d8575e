// Rectangles of pixels.
#pragma once

#include <cstddef>

#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline PixelRect all_of(const Extent& size) { return {0, 0, size.width, size.height}; }

inline std::size_t area_of(const PixelRect& rect) { return static_cast<std::size_t>(rect.width) * rect.height; }

inline bool is_empty(const PixelRect& rect) { return rect.width == 0 || rect.height == 0; }

// By so many pixels on each side.
inline PixelRect widened(const PixelRect& rect, int columns, int rows) {
  return {rect.x - columns, rect.y - rows, rect.width + 2 * columns, rect.height + 2 * rows};
}

inline PixelRect overlap(const PixelRect& a, const PixelRect& b) {
  const int x = max(a.x, b.x);
  const int y = max(a.y, b.y);
  return {x, y, max(min(a.x + a.width, b.x + b.width) - x, 0), max(min(a.y + a.height, b.y + b.height) - y, 0)};
}

// As counted from the corner of `frame`.
inline PixelRect relative_to(const PixelRect& frame, const PixelRect& rect) {
  return {rect.x - frame.x, rect.y - frame.y, rect.width, rect.height};
}

}  // namespace spindrift
