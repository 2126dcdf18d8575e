// PNG output: through stb_image_write with ISA-L's deflate and checksums, or around data that a GPU has compressed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "host/io/image.h"

namespace spindrift {

enum class Encoding {
  kSrgb,
  kData,  // non-colour data, which no viewer should convert
};

struct CompressedImage {
  std::span<const std::uint8_t> idat_chunk;
  int width;
  int height;
  int channels;
};

std::array<char, 4> big_endian(std::size_t number);

// Updates a running CRC-32, which starts at 0, with `bytes`.
std::uint32_t update_crc(std::uint32_t crc, std::span<const std::uint8_t> bytes);

std::string encode_png(const ImageView& image, Encoding encoding);

void write_png(const std::filesystem::path& path, const ImageView& image, Encoding encoding,
               std::string_view comment = {});
void write_png(const std::filesystem::path& path, const CompressedImage& image, Encoding encoding,
               std::string_view comment = {});

}  // namespace spindrift
