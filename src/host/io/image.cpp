#include "host/io/image.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/base/out_of_memory.h"
#include "host/io/files.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

// An image file whose header has been checked.
class ImageFile {
 public:
  explicit ImageFile(const std::filesystem::path& path)
      : ImageFile(read_file(path, std::numeric_limits<int>::max()), path) {}

  ImageFile(std::string contents, std::filesystem::path name) : path_(std::move(name)), file_(std::move(contents)) {
    noticing_failed_allocations([&] {
      if (stbi_info_from_memory(bytes(), size(), &width, &height, &channels_) == 0)
        fail("it is not PNG, JPEG, TGA or BMP, or its header is damaged");
    });
    if (std::max(width, height) > kMaxImageSide)
      fail(fmt::format("it is past the limit of {} pixels a side", kMaxImageSide));
  }

  [[nodiscard]] bool is(int (*test)(const stbi_uc*, int)) const { return test(bytes(), size()) != 0; }

  template <class T>
  std::unique_ptr<T, void (*)(void*)> decode(T* (*load)(const stbi_uc*, int, int*, int*, int*, int), int channels) {
    T* pixels = nullptr;
    noticing_failed_allocations([&] {
      pixels = load(bytes(), size(), &width, &height, &channels_, channels);
      if (pixels != nullptr) return;
      const char* reason = stbi_failure_reason();
      fail(reason != nullptr && std::string_view(reason) == "too large" ? "it is too large"
                                                                        : "it is damaged or cut short");
    });
    return {pixels, stbi_image_free};
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw InputError("can't read \"{}\" as a picture: {}", path_.string(), reason);
  }

  int width = 0;
  int height = 0;

 private:
  [[nodiscard]] const stbi_uc* bytes() const { return reinterpret_cast<const stbi_uc*>(file_.data()); }
  [[nodiscard]] int size() const { return static_cast<int>(file_.size()); }

  std::filesystem::path path_;
  std::string file_;
  int channels_ = 0;
};

Image without_needless_alpha(const std::uint8_t* rgba, int width, int height) {
  const std::size_t count = static_cast<std::size_t>(width) * height;
  bool is_opaque = true;
  for (std::size_t pixel = 0; pixel < count; ++pixel) is_opaque = is_opaque && rgba[4 * pixel + 3] == 255;
  Image image(width, height, is_opaque ? 3 : 4);
  for (std::size_t pixel = 0; pixel < count; ++pixel)
    std::copy_n(rgba + 4 * pixel, image.channels, &image.pixels[image.channels * pixel]);
  return image;
}

Image eight_bit_image(ImageFile& file) {
  const auto rgba = file.decode(stbi_load_from_memory, 4);
  if (file.width == 0 || file.height == 0) file.fail("it has no pixels");
  return without_needless_alpha(rgba.get(), file.width, file.height);
}

}  // namespace

Image ImageView::cropped(const PixelRect& rect) const {
  Image part(rect.width, rect.height, channels);
  for (int y = 0; y < rect.height; ++y) {
    std::copy_n(row_of(row_of(pixels, rect.y + y, width * channels), rect.x, channels), rect.width * channels,
                row_of(part.pixels.data(), y, rect.width * channels));
  }
  return part;
}

Image Image::resized(int columns, int rows, const Resampling& how) const {
  Image result(columns, rows, channels);
  const stbir_filter filter = how.is_box ? STBIR_FILTER_BOX : STBIR_FILTER_DEFAULT;
  const auto edge = [](bool wraps) { return wraps ? STBIR_EDGE_WRAP : STBIR_EDGE_CLAMP; };
  if (stbir_resize(pixels.data(), width, height, 0, result.pixels.data(), columns, rows, 0, STBIR_TYPE_UINT8, channels,
                   channels == 4 ? 3 : STBIR_ALPHA_CHANNEL_NONE, STBIR_FLAG_ALPHA_PREMULTIPLIED, edge(how.wraps_x),
                   edge(how.wraps_y), filter, filter, how.is_srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                   nullptr) == 0)
    throw std::bad_alloc();
  return result;
}

Vec3f Image::linear(int pixel) const {
  static const std::array<float, 256> levels = [] {
    std::array<float, 256> table{};
    for (int byte = 0; byte < 256; ++byte) table[byte] = srgb_to_linear(to_float(byte) / 255);
    return table;
  }();
  const std::uint8_t* rgb = row_of(pixels.data(), pixel, channels);
  return {levels[rgb[0]], levels[rgb[1]], levels[rgb[2]]};
}

Image read_image(const std::filesystem::path& path) {
  ImageFile file(path);
  if (file.is(stbi_is_16_bit_from_memory) || file.is(stbi_is_hdr_from_memory))
    file.fail("it has more than 8 bits a channel");
  return eight_bit_image(file);
}

Image decode_image(std::string contents, const std::filesystem::path& name) {
  if (!contents.starts_with("RIFF")) {
    ImageFile file(std::move(contents), name);
    return eight_bit_image(file);
  }
  return noticing_failed_allocations([&] {
    int width = 0;
    int height = 0;
    const std::unique_ptr<std::uint8_t, void (*)(void*)> rgba(
        WebPDecodeRGBA(reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size(), &width, &height),
        WebPFree);
    if (!rgba) throw InputError("can't read \"{}\" as a WebP picture: it is damaged or cut short", name.string());
    return without_needless_alpha(rgba.get(), width, height);
  });
}

std::vector<Quad<float>> GreyImage::cells() const {
  const auto level = [&](int x, int y) { return levels[std::min(y, height - 1) * width + std::min(x, width - 1)]; };
  std::vector<Quad<float>> result;
  for (int y = 0; y < cell_counts().y; ++y) {
    for (int x = 0; x < cell_counts().x; ++x)
      result.push_back({level(x, y), level(x + 1, y), level(x, y + 1), level(x + 1, y + 1)});
  }
  return result;
}

GreyImage read_grey_image(const std::filesystem::path& path, int longest_side) {
  ImageFile file(path);
  const auto full_size = file.decode(stbi_load_16_from_memory, 1);
  GreyImage image{
      std::min(file.width, longest_side), std::min(file.height, longest_side), {}, file.is(stbi_is_16_bit_from_memory)};
  std::vector<stbi_us> downsampled(static_cast<std::size_t>(image.width) * image.height);
  if (stbir_resize_uint16_generic(full_size.get(), file.width, file.height, 0, downsampled.data(), image.width,
                                  image.height, 0, 1, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                                  STBIR_COLORSPACE_LINEAR, nullptr) == 0)
    throw std::bad_alloc();
  image.levels.resize(downsampled.size());
  std::ranges::transform(downsampled, image.levels.begin(), [](float level) { return level / 65535; });
  return image;
}

}  // namespace spindrift
