#include "host/io/hdr_image.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

HdrImage allocate_sky(int width, int height) {
  if (std::max(width, height) > kMaxImageSide)
    throw InputError("it is past the limit of {} pixels a side", kMaxImageSide);
  if (std::abs(width - 2 * height) > 1 || height < 2)
    throw InputError("it is {}x{}, but an equirectangular sky is twice as wide as high, and at least 4x2", width,
                     height);
  return {width, height / 2, std::vector<Quad<float>>(static_cast<std::size_t>(width) * (height / 2))};
}

HdrImage read_exr_sky(const std::filesystem::path& path) try {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  HdrImage sky = allocate_sky(window.size().x + 1, window.size().y + 1);
  if (!file.isComplete()) throw InputError("it is cut short");
  Imf::FrameBuffer pixels;
  for (const auto& [name, first] :
       {std::pair{"R", &sky.texels[0].x}, {"G", &sky.texels[0].y}, {"B", &sky.texels[0].z}}) {
    if (file.header().channels().findChannel(name) == nullptr) throw InputError("it has no channel {}", name);
    pixels.insert(name, Imf::Slice::Make(Imf::FLOAT, first, window, sizeof(Quad<float>)));
  }
  file.setFrameBuffer(pixels);
  file.readPixels(window.min.y, window.min.y + sky.height - 1);
  // The lower half is never shown, but a truncated file is still rejected.
  file.setFrameBuffer(Imf::FrameBuffer{});
  const char* raw = nullptr;
  int size = 0;
  if (!file.header().hasTileDescription()) file.rawPixelData(window.max.y, raw, size);
  return sky;
} catch (const Iex::BaseExc& error) {
  throw InputError("{}", error.what());
}

// stb reads zeros past the end of a file, on which it can loop for ever. This stream pads with ones, and records the
// overrun.
struct PaddedStream {
  std::string_view rest;
  bool overran = false;

  static int read(void* user, char* data, int size) {
    auto& self = *static_cast<PaddedStream*>(user);
    self.overran = self.rest.empty();
    if (self.overran) return std::memset(data, 1, size), size;
    const std::size_t count = self.rest.copy(data, size);
    self.rest.remove_prefix(count);
    return static_cast<int>(count);
  }
};

HdrImage read_radiance_sky(const std::filesystem::path& path) {
  const std::string file = read_file(path, std::numeric_limits<int>::max());
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_is_hdr_from_memory(bytes, static_cast<int>(file.size())) == 0 ||
      stbi_info_from_memory(bytes, static_cast<int>(file.size()), &width, &height, &channels) == 0)
    throw InputError("it is not a whole Radiance .hdr file, nor named .exr");
  HdrImage sky = allocate_sky(width, height);
  PaddedStream source{file};
  const stbi_io_callbacks callbacks{
      PaddedStream::read, [](void*, int) {},
      [](void* user) { return static_cast<int>(static_cast<PaddedStream*>(user)->overran); }};
  const std::unique_ptr<float, void (*)(void*)> rgb(
      stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, &channels, 3), stbi_image_free);
  if (source.overran) throw InputError("it is cut short");
  if (!rgb) throw InputError("{}", stbi_failure_reason());
  for (std::size_t i = 0; i < sky.texels.size(); ++i) std::memcpy(&sky.texels[i], rgb.get() + 3 * i, sizeof(Vec3f));
  return sky;
}

// An infinity is a sun that overflowed a half float.
float sanitise_radiance(float value) {
  constexpr int kMaxHalf = 65504;
  return std::isinf(value) && value > 0 ? kMaxHalf : value > 1e-12f ? std::min(value, 1e12f) : 0;
}

}  // namespace

HdrImage HdrImage::downsampled(int most_width, int most_height) const {
  HdrImage result{std::min(width, most_width), std::min(height, most_height), {}};
  result.texels.resize(static_cast<std::size_t>(result.width) * result.height);
  if (stbir_resize_float_generic(&texels[0].x, width, height, 0, &result.texels[0].x, result.width, result.height, 0, 4,
                                 STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                                 STBIR_COLORSPACE_LINEAR, nullptr) == 0)
    throw std::bad_alloc();
  return result;
}

HdrImage read_sky_image(const std::filesystem::path& path) try {
  HdrImage sky = format_of(path) == ".exr" ? read_exr_sky(path) : read_radiance_sky(path);
  for (Quad<float>& texel : sky.texels)
    texel = {sanitise_radiance(texel.x), sanitise_radiance(texel.y), sanitise_radiance(texel.z), 0};
  constexpr int kMaxWidth = 8192;
  return sky.width > kMaxWidth ? sky.downsampled(kMaxWidth, kMaxWidth / 4) : sky;
} catch (const InputError& error) {
  throw InputError("can't use \"{}\" as a sky: {}", path.string(), error.what());
}

}  // namespace spindrift
