#include "host/record/coco_mask.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "host/frame/object_labels.h"
#include "kernels/math/lanes.h"

namespace spindrift {
namespace {

// The numbers, counted down the columns, of the pixels at which the mask begins and ends in turn.
std::vector<long> mask_changes(std::span<const PixelRun> runs, const Extent& picture) {
  const int left = std::ranges::min(runs, {}, &PixelRun::left).left;
  std::vector<std::vector<int>> columns(std::ranges::max(runs, {}, &PixelRun::end).end - left);
  const auto extend = [](auto& changes, auto first, auto end) {
    if (!changes.empty() && changes.back() == first) {
      changes.back() = end;
    } else {
      changes.insert(changes.end(), {first, end});
    }
  };
  for (const PixelRun& run : runs) {
    for (int x = run.left; x < run.end; ++x) extend(columns[x - left], run.y, run.y + 1);
  }
  std::vector<long> changes;
  long top = long{left} * picture.height;
  for (const std::vector<int>& rows : columns) {
    for (std::size_t i = 0; i < rows.size(); i += 2) extend(changes, top + rows[i], top + rows[i + 1]);
    top += picture.height;
  }
  return changes;
}

// In two's complement, five bits to a letter from the lowest up. A sixth bit says that more follow.
void append_run_length(long number, std::string& text) {
  while (number < -16 || number >= 16) {
    text += static_cast<char>('0' + 32 + (number & 31));
    number >>= 5;
  }
  text += static_cast<char>('0' + (number & 31));
}

}  // namespace

std::string coco_run_lengths(std::span<const PixelRun> runs, const Extent& picture) {
  std::vector<long> changes = mask_changes(runs, picture);
  if (const long pixels = long{picture.width} * picture.height; changes.back() < pixels) changes.push_back(pixels);
  const auto length = [&](std::size_t i) { return changes[i] - (i > 0 ? changes[i - 1] : 0); };
  std::string text;
  // From the fourth on, each is stored as its difference from the last of its kind.
  for (std::size_t i = 0; i < changes.size(); ++i) append_run_length(length(i) - (i > 2 ? length(i - 2) : 0), text);
  return text;
}

}  // namespace spindrift
