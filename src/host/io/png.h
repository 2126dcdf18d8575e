// PNG files, through stb_image_write with ISA-L's deflate and checksums, or round what a GPU has compressed.
#pragma once

#include <array>
#include <filesystem>
#include <span>

#include "host/io/picture.h"

namespace spindrift {

enum class Encoding {
  kSrgb,
  kData,  // numbers, which no viewer should convert
};

struct CompressedPicture {
  std::span<const std::uint8_t> idat_chunk;
  int width;
  int height;
  int channels;
};

std::array<char, 4> big_endian(std::size_t number);

// The CRC-32 of what gave `crc`, followed by `bytes`. That of nothing is 0.
std::uint32_t continue_crc(std::uint32_t crc, std::span<const std::uint8_t> bytes);

std::string encode_png(const PictureView& picture, Encoding encoding);

void write_png(const std::filesystem::path& path, const PictureView& picture, Encoding encoding,
               std::string_view comment = {});
void write_png(const std::filesystem::path& path, const CompressedPicture& picture, Encoding encoding,
               std::string_view comment = {});

}  // namespace spindrift
