// Images in memory, with no padding: eight-bit RGB or RGBA, or greyscale floats.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

inline constexpr int kMaxImageSide = 24576;  // pixels, of any input image

struct Image;

struct ImageView {
  const std::uint8_t* pixels;
  int width;
  int height;
  int channels;

  [[nodiscard]] Image cropped(const PixelRect& rect) const;
};

struct Resampling {
  bool is_srgb = true;  // if not, levels are filtered without conversion
  bool wraps_x = true, wraps_y = true;
  bool is_box = false;  // which keeps enlarged pixels square
};

struct Image {
  int width = 0;
  int height = 0;
  int channels = 3;
  std::vector<std::uint8_t> pixels;

  Image() = default;
  Image(int columns, int rows, int depth = 3)
      : width(columns), height(rows), channels(depth), pixels(static_cast<std::size_t>(columns) * rows * depth) {}

  [[nodiscard]] ImageView view() const { return {pixels.data(), width, height, channels}; }
  [[nodiscard]] Image resized(int columns, int rows, const Resampling& how = {}) const;
  // The colour of a pixel of sRGB, counted along the rows.
  [[nodiscard]] Vec3f linear(int pixel) const;
  [[nodiscard]] std::size_t bytes() const { return pixels.size(); }
  bool operator==(const Image&) const = default;
};

inline float srgb_to_linear(float level) {
  return level < 0.04045f ? level / 12.92f : std::pow((level + 0.055f) / 1.055f, 2.4f);
}

inline float linear_to_srgb(float level) {
  return level < 0.0031308f ? 12.92f * level : 1.055f * std::pow(level, 1 / 2.4f) - 0.055f;
}

// Levels from 0 to 1, as the file stores them.
struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<float> levels;
  bool has_16_bits = true;

  // Bilinear cells lie between pixel centres. An image one pixel wide counts as two.
  [[nodiscard]] Vec2<int> cell_counts() const { return {max(width - 1, 1), max(height - 1, 1)}; }
  // The values at each cell's corners, in row-major order.
  [[nodiscard]] std::vector<Quad<float>> cells() const;
  [[nodiscard]] std::size_t bytes() const { return levels.size() * sizeof(float); }
  bool operator==(const GreyImage&) const = default;
};

// Of 8 or 16 bits. A side longer than `longest_side` is reduced to it. Throws InputError.
GreyImage read_grey_image(const std::filesystem::path& path, int longest_side);

// Any format that stb_image reads; as RGB if it is opaque. Throws InputError for one of more than eight bits.
Image read_image(const std::filesystem::path& path);

// The same for the contents of a file, which may also be WebP, and is reduced to eight bits.
Image decode_image(std::string contents, const std::filesystem::path& name);

}  // namespace spindrift
