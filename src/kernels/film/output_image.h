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
  kLinear,  // each row is a run of floats for each channel in turn: premultiplied R, G, B and A, then the AOVs
};

// The data passes, then the light passes, then the mattes.
enum class Aov : int {
  kDepth,
  kNormal,
  kPosition,
  kMotion,
  kFoam,
  kId,
  kReflection,
  kGlitter,
  kBody,
  kWhitewater,
  kObjects,
  kHaze,
  kMatte
};
inline constexpr std::array kAovNames{"depth",   "normal", "position",   "motion",  "foam", "id",   "reflection",
                                      "glitter", "body",   "whitewater", "objects", "haze", "matte"};
inline constexpr int kAovCount = kAovNames.size();
inline constexpr int kColourChannels = 4;

// Sets of AOVs have a bit for each.
KERNEL_FN constexpr int bit_of(Aov aov) { return 1 << static_cast<int>(aov); }
inline constexpr int kDataPasses = bit_of(Aov::kReflection) - 1;
inline constexpr int kLightPasses = bit_of(Aov::kMatte) - bit_of(Aov::kReflection);

struct PixelLayout {
  PixelFormat format = PixelFormat::kRgb;
  int passes = 0;
  int matte_count = 0;

  [[nodiscard]] KERNEL_FN bool has(Aov aov) const { return (passes & bit_of(aov)) != 0; }
  [[nodiscard]] KERNEL_FN int first_channel(Aov aov) const {
    int channel = kColourChannels;
    for (int before = 0; before < static_cast<int>(aov); ++before) channel += width_of(static_cast<Aov>(before));
    return channel;
  }
  [[nodiscard]] KERNEL_FN int pixel_bytes() const {
    if (format != PixelFormat::kLinear) return format == PixelFormat::kRgb ? 3 : 4;
    return 4 * (first_channel(Aov::kMatte) + matte_count);
  }
  [[nodiscard]] KERNEL_FN int width_of(Aov aov) const {
    if (!has(aov)) return 0;
    if (aov == Aov::kMatte) return matte_count;
    return aov == Aov::kDepth || aov == Aov::kFoam || aov == Aov::kId ? 1 : 3;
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
