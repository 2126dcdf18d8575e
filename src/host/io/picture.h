// Pictures in memory, with no padding: of eight-bit RGB or RGBA, or grey.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr int kLongestImageSide = 24576;  // of any that is read

struct PictureView {
  const std::uint8_t* pixels;
  int width;
  int height;
  int channels;
};

struct Picture {
  int width = 0;
  int height = 0;
  int channels = 3;
  std::vector<std::uint8_t> pixels;

  Picture() = default;
  Picture(int columns, int rows, int depth = 3)
      : width(columns), height(rows), channels(depth), pixels(static_cast<std::size_t>(columns) * rows * depth) {}

  [[nodiscard]] PictureView view() const { return {pixels.data(), width, height, channels}; }
  // As a texture that repeats. Levels that are not sRGB colour are averaged as they are.
  [[nodiscard]] Picture resized(int columns, int rows, bool is_srgb = true) const;
  bool operator==(const Picture&) const = default;
};

inline float linear_of_srgb(float level) {
  return level < 0.04045f ? level / 12.92f : std::pow((level + 0.055f) / 1.055f, 2.4f);
}

// Levels from 0 to 1, as the file stores them.
struct GreyPicture {
  int width = 0;
  int height = 0;
  std::vector<float> levels;
  bool has_16_bits = true;

  // Cells lie between the centres of pixels. A picture one pixel wide counts as two.
  [[nodiscard]] Vec2<int> cell_counts() const { return {max(width - 1, 1), max(height - 1, 1)}; }
  // The levels at each cell's corners, in reading order.
  [[nodiscard]] std::vector<Quad<float>> cells() const;
};

// Of 8 or 16 bits. A side longer than `longest_side` is reduced to it. Throws InputError.
GreyPicture read_grey_picture(const std::filesystem::path& path, int longest_side);

// Any format that stb_image reads; as RGB if it is opaque. Throws InputError for one of more than eight bits.
Picture read_picture(const std::filesystem::path& path);

}  // namespace spindrift
