#include "host/io/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "host/io/files.h"
#include "host/io/image.h"

namespace {

struct Free {
  void operator()(unsigned char* memory) const { std::free(memory); }
};
using Bytes = std::unique_ptr<unsigned char, Free>;

Bytes allocate_bytes(std::size_t size) { return Bytes(static_cast<unsigned char*>(std::malloc(size))); }

// stb frees the result, and treats null as a failure.
unsigned char* deflate_with_isal(unsigned char* data, int size, int* compressed_size, int /*quality*/) {
  const int capacity = size + size / 1000 + 1024;  // stored blocks, at the worst
  Bytes compressed = allocate_bytes(capacity);
  const Bytes workspace = allocate_bytes(ISAL_DEF_LVL1_DEFAULT);
  if (!compressed || !workspace) return nullptr;

  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace.get();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = data;
  stream.avail_in = size;
  stream.next_out = compressed.get();
  stream.avail_out = capacity;
  if (isal_deflate_stateless(&stream) != COMP_OK) return nullptr;
  *compressed_size = static_cast<int>(stream.total_out);
  return compressed.release();
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_with_isal
#define STBIW_CRC32(buffer, length) crc32_gzip_refl(0, buffer, length)
#include <stb_image_write.h>

namespace spindrift {

namespace {

using namespace std::string_literals;

std::string png_uint32(std::size_t number) { return {big_endian(number).data(), 4}; }

std::string png_chunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return png_uint32(data.size()) + body +
         png_uint32(update_crc(0, {reinterpret_cast<const std::uint8_t*>(body.data()), body.size()}));
}

std::string ancillary_chunks(Encoding encoding, std::string_view comment) {
  return (encoding == Encoding::kSrgb ? png_chunk("sRGB", "\0"s) : "") +
         (comment.empty() ? "" : png_chunk("tEXt", "Comment\0"s.append(comment)));
}

// Inlined and compiled for each vector width, so that stb's filter runs in SIMD. Clang can't do both.
#if defined(__x86_64__) && !defined(__clang__)
__attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#endif
__attribute__((flatten)) unsigned char*
png_from_stb(const ImageView& image, int& size) {
  return stbi_write_png_to_mem(image.pixels, 0, image.width, image.height, image.channels, &size);
}

// `consume` is given the file's bytes, in three parts.
template <class Consumer>
auto with_png(const ImageView& image, Encoding encoding, std::string_view comment, const Consumer& consume) {
  // Waves are drawn out along the rows, so Sub suits them best. Left to choose, stb would try all five on every row.
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 1;
  int size = 0;
  const Bytes png(png_from_stb(image, size));
  if (!png) throw std::bad_alloc();

  // stb writes no colour space or text, so these go in after the header.
  const std::string chunks = ancillary_chunks(encoding, comment);
  constexpr std::size_t kSignatureAndHeader = 33;
  const std::string_view file(reinterpret_cast<const char*>(png.get()), size);
  return consume(
      std::array{file.substr(0, kSignatureAndHeader), std::string_view(chunks), file.substr(kSignatureAndHeader)});
}

}  // namespace

std::array<char, 4> big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::uint32_t update_crc(std::uint32_t crc, std::span<const std::uint8_t> bytes) {
  return crc32_gzip_refl(crc, bytes.data(), bytes.size());
}

std::string encode_png(const ImageView& image, Encoding encoding) {
  return with_png(image, encoding, {},
                  [](const auto& parts) { return std::string(parts[0]).append(parts[1]).append(parts[2]); });
}

void write_png(const std::filesystem::path& path, const ImageView& image, Encoding encoding, std::string_view comment) {
  with_png(image, encoding, comment, [&](const auto& parts) { write_file(path, parts); });
}

void write_png(const std::filesystem::path& path, const CompressedImage& image, Encoding encoding,
               std::string_view comment) {
  // Eight bits a channel, of colour with or without alpha; the one compression and filter method; not interlaced.
  const std::string format_fields = image.channels == 4 ? "\10\6\0\0\0"s : "\10\2\0\0\0"s;
  const std::string head = "\x89PNG\r\n\x1A\n" +
                           png_chunk("IHDR", png_uint32(image.width) + png_uint32(image.height) + format_fields) +
                           ancillary_chunks(encoding, comment);
  const std::string_view body(reinterpret_cast<const char*>(image.idat_chunk.data()), image.idat_chunk.size());
  write_file(path, std::array<std::string_view, 3>{head, body, png_chunk("IEND", "")});
}

}  // namespace spindrift
