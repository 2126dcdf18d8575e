#include <fmt/format.h>
#include <gtest/gtest.h>
#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "host/stages/png_encoder.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/png/deflate_job.h"
#include "kernels/png/filter.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

// libpng checks both checksums, and that each Huffman code is complete. stb_image checks none of them.
Image read_with_libpng(const std::string& file) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0) throw std::runtime_error(image.message);
  Image picture(static_cast<int>(image.width), static_cast<int>(image.height), PNG_IMAGE_PIXEL_CHANNELS(image.format));
  if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) == 0 || image.warning_or_error != 0)
    throw std::runtime_error(image.message);
  return picture;
}

class Compressor {
 public:
  explicit Compressor(std::unique_ptr<Device> device) : device_(std::move(device)), stage_(*device_) {}
  ~Compressor() { std::filesystem::remove(path_); }

  // Returns the file's size.
  std::size_t expect_round_trip(const Image& picture) {
    SCOPED_TRACE(fmt::format("{}x{}, {} channels", picture.width, picture.height, picture.channels));
    Buffer<std::uint8_t> pixels(*device_);
    std::vector<std::uint8_t> padded = picture.pixels;
    padded.resize((padded.size() + 3) / 4 * 4, 0xA5);
    pixels.assign(padded);
    HostBuffer<std::uint8_t> chunk(*device_, PngEncoder::most_bytes({picture.width, picture.height}, picture.channels));
    stage_.compress({pixels.data(), picture.width, picture.height, picture.channels}, chunk.data());
    device_->wait();
    const auto bytes = chunk.span().first(stage_.finish(chunk.data()));
    write_png(path_, CompressedImage{bytes, picture.width, picture.height, picture.channels}, Encoding::kSrgb);
    const std::string file = read_file(path_, 1 << 30);
    EXPECT_TRUE(read_with_libpng(file) == picture);
    EXPECT_TRUE(read_image(path_) == picture);
    return file.size();
  }

 private:
  std::unique_ptr<Device> device_;
  PngEncoder stage_;
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / fmt::format("spindrift-{}.png", getpid());
};

// Stretches of noise, of faint noise and of one level. With alpha, the first pixel is never opaque.
Image patchwork(Dice& dice, int width, int height, int channels) {
  Image picture(width, height, channels);
  for (std::size_t i = 0; i < picture.pixels.size();) {
    const int level = dice.whole(0, 255);
    const int spread = std::array{0, 0, 2, 255}[dice.whole(0, 3)];
    const std::size_t end = std::min(i + static_cast<int>(dice.log_between(1, 3000)), picture.pixels.size());
    for (; i < end; ++i) picture.pixels[i] = static_cast<std::uint8_t>(level + dice.whole(0, spread));
  }
  if (channels == 4) picture.pixels[3] = 7;
  return picture;
}

// Rows that Paeth's filter turns into these bytes, each after the filter's own number.
Image picture_that_filters_to(const std::vector<std::uint8_t>& bytes, int height) {
  const int row_bytes = static_cast<int>(bytes.size()) / height / 3 * 3;
  Image picture(row_bytes / 3, height);
  const auto at = [&](int x, int y) { return x < 0 || y < 0 ? 0 : picture.pixels[y * row_bytes + x]; };
  for (int i = 0; i < row_bytes * height; ++i) {
    const int x = i % row_bytes;
    const int y = i / row_bytes;
    picture.pixels[i] =
        static_cast<std::uint8_t>(bytes[i] + paeth_prediction(at(x - 3, y), at(x, y - 1), at(x - 3, y - 1)));
  }
  return picture;
}

ON_EVERY_DEVICE(PngKernels);

TEST_P(PngKernels, PicturesOfAnySizeComeBackExactly) {
  Compressor compressor(open());
  Dice dice(10);
  for (int i = 0; i < 9; ++i) compressor.expect_round_trip(patchwork(dice, 1 + i % 3, 1 + i / 3, 3 + i % 2));
  for (int i = 0; i < 40; ++i) {
    const auto side = [&] { return static_cast<int>(dice.log_between(1, 200)); };
    const int width = side();
    compressor.expect_round_trip(patchwork(dice, width, side(), 3 + i % 2));
  }
}

TEST_P(PngKernels, PicturesThatEndAtABandsEdgeOrJustPastItComeBackExactly) {
  Compressor compressor(open());
  Dice dice(11);
  constexpr int kRowGroups = 8;
  static_assert(85 * 3 + 1 == kRowGroups * kGroupBytes);
  constexpr int kSegmentRows = kSegmentGroups / kRowGroups;
  constexpr int kBandRows = kBandSegments * kSegmentRows;
  for (const int height : {1, kSegmentRows, kSegmentRows + 1, kBandRows, kBandRows + 1})
    compressor.expect_round_trip(patchwork(dice, 85, height, 3));
  static_assert(512 * 4 % kGroupBytes == 0, "a row's last group has one byte");
  compressor.expect_round_trip(patchwork(dice, 512, 256, 4));
}

// Some are too short to be runs, and some pass from one thread's bytes to the next's, or the longest that a run can be.
TEST_P(PngKernels, RepeatsOfEveryLengthAndPlaceComeBackExactly) {
  std::vector<std::uint8_t> bytes;
  for (int length = 1; length <= 600; ++length) {
    bytes.insert(bytes.end(), length, length % 2);
    bytes.insert(bytes.end(), 3 + length % 5, 9);
  }
  EXPECT_LT(Compressor(open()).expect_round_trip(picture_that_filters_to(bytes, 3)), bytes.size() / 50);
}

TEST_P(PngKernels, FlatPicturesShrinkAHundredfold) {
  Compressor compressor(open());
  for (const int level : {0, 4, 255}) {
    Image flat(700, 150);
    std::ranges::fill(flat.pixels, level);
    EXPECT_LT(compressor.expect_round_trip(flat), flat.pixels.size() / 100);
  }
}

TEST_P(PngKernels, NoiseGrowsByUnderOnePercent) {
  Dice dice(12);
  Image noise(333, 301);
  for (std::uint8_t& level : noise.pixels) level = static_cast<std::uint8_t>(dice.whole(0, 255));
  EXPECT_LT(Compressor(open()).expect_round_trip(noise), noise.pixels.size() * 101 / 100);
}

// Counts that double from one symbol to the next give a plain Huffman code one more bit for each.
TEST_P(PngKernels, CountsThatWantCodesOfOver15BitsComeBackExactly) {
  for (const int levels : {16, 17}) {
    std::vector<std::uint8_t> bytes;
    // The ruler sequence: no byte follows itself, so no run hides any.
    for (unsigned i = 1; i < 1U << levels; ++i) bytes.push_back(static_cast<std::uint8_t>(10 + std::countr_zero(i)));
    const Image picture = picture_that_filters_to(bytes, levels - 15);
    // Their entropy is two bits a byte.
    EXPECT_LT(Compressor(open()).expect_round_trip(picture), bytes.size() / 4 + 400);
  }
}

// Fibonacci's numbers give the deepest tree for their total, here 19 bits.
TEST_P(PngKernels, TheMostSkewedCountsComeBackExactly) {
  std::vector<std::uint8_t> sorted;
  int before = 1;  // the filter's number and the block's end are the two that come once
  int count = 2;
  for (std::uint8_t byte = 10; byte < 28; ++byte) {
    sorted.insert(sorted.end(), count, byte);
    count += std::exchange(before, count);
  }
  std::vector<std::uint8_t> bytes(sorted.size());  // from each half in turn, so that no byte follows itself
  for (std::size_t i = 0; i < sorted.size(); ++i) bytes[i] = sorted[i / 2 + i % 2 * sorted.size() / 2];
  // Their plain Huffman code takes 2.62 bits a byte.
  EXPECT_LT(Compressor(open()).expect_round_trip(picture_that_filters_to(bytes, 1)), bytes.size() / 3 + 400);
}

}  // namespace
}  // namespace spindrift
