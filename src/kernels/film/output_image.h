// The output image and its pixel layout.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

enum class PixelFormat : int {
  kRgb,
  kRgba,    // with straight alpha
  kLinear,  // each row is a run of floats for each channel in turn: premultiplied R, G, B and A, then the data passes
};

enum class DataPass : int { kDepth, kNormal, kPosition, kMotion, kFoam, kId };
inline constexpr std::array kDataPassNames{"depth", "normal", "position", "motion", "foam", "id"};
inline constexpr int kDataPassCount = kDataPassNames.size();
inline constexpr int kColourChannels = 4;

struct PixelLayout {
  PixelFormat format = PixelFormat::kRgb;
  int passes = 0;  // a bit for each

  [[nodiscard]] KERNEL_FN bool has(DataPass pass) const { return (passes >> static_cast<int>(pass) & 1) != 0; }
  [[nodiscard]] KERNEL_FN int first_channel(DataPass pass) const {
    int channel = kColourChannels;
    for (int before = 0; before < static_cast<int>(pass); ++before) channel += width_of(static_cast<DataPass>(before));
    return channel;
  }
  [[nodiscard]] KERNEL_FN int pixel_bytes() const {
    if (format != PixelFormat::kLinear) return format == PixelFormat::kRgb ? 3 : 4;
    return 4 * (first_channel(DataPass::kId) + width_of(DataPass::kId));
  }
  [[nodiscard]] KERNEL_FN int width_of(DataPass pass) const {
    if (!has(pass)) return 0;
    return pass == DataPass::kNormal || pass == DataPass::kPosition || pass == DataPass::kMotion ? 3 : 1;
  }
};

struct OutputImage {
  std::uint8_t* corner;
  int pitch;  // pixels in a row
  PixelLayout layout;

  [[nodiscard]] KERNEL_FN std::uint8_t* row(int y) const { return row_of(corner, y, pitch * layout.pixel_bytes()); }
  [[nodiscard]] KERNEL_FN float* words(int y, int channel = 0) const {
    return row_of(reinterpret_cast<float*>(row(y)), channel, pitch);
  }
  // The sub-image whose top left pixel is (x, y).
  [[nodiscard]] KERNEL_FN OutputImage from(int x, int y) const {
    return {row_of(row(y), x, layout.format == PixelFormat::kRgb ? 3 : 4), pitch, layout};
  }

  template <class F>
  KERNEL_FN void store_vector(Items<F> at, int first_channel, const Vec3<F>& v) const {
    store(at, words(at.y, first_channel), v.x);
    store(at, words(at.y, first_channel + 1), v.y);
    store(at, words(at.y, first_channel + 2), v.z);
  }
};

}  // namespace spindrift
