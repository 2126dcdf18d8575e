#include "host/io/hdr_image.h"

#include <ImfChannelList.h>
#include <ImfChromaticities.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStandardAttributes.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <half.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/primaries.h"
#include "host/io/text.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

HdrImage allocate_sky(int width, int height) {
  if (std::max(width, height) > kMaxImageSide)
    throw InputError("it is past the limit of {} pixels a side", kMaxImageSide);
  const bool is_whole = std::abs(width - 2 * height) <= 1 && height >= 2;
  if (!is_whole && (std::abs(width - 4 * height) > 3 || width < 4))
    throw InputError(
        "it is {}x{}, but an equirectangular sky is twice as wide as high, and at least 4x2; its upper half is four "
        "times as wide",
        width, height);
  const int rows = is_whole ? height / 2 : height;
  return {width, rows, std::vector<Quad<float>>(static_cast<std::size_t>(width) * rows)};
}

// An infinity is a sun that overflowed a half float.
float finite_radiance(float value) {
  constexpr float kMost = 1e12f;
  return std::isinf(value) && value > 0 ? static_cast<float>(HALF_MAX) : value > -kMost ? std::min(value, kMost) : 0;
}

// Colours outside Rec. 709 are clipped to it.
void convert_sky(HdrImage& sky, const Imf::Chromaticities& primaries) {
  const Imath::M33f matrix = between_primaries(primaries, {});
  const auto positive = [](float value) { return value > 1e-12f ? value : 0; };
  for (Quad<float>& texel : sky.texels) {
    const Imath::V3f colour =
        Imath::V3f(finite_radiance(texel.x), finite_radiance(texel.y), finite_radiance(texel.z)) * matrix;
    texel = {positive(colour.x), positive(colour.y), positive(colour.z), 0};
  }
}

struct ColourLayer {
  std::string name;  // empty for the file's main picture
  int part;
  std::array<std::string, 3> channels;
};

std::vector<ColourLayer> colour_layers(const Imf::MultiPartInputFile& file) {
  std::vector<ColourLayer> layers;
  std::vector<std::string> all;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      const std::string& name = all.emplace_back(channel.name());
      const std::string prefix = name.substr(0, name.rfind('.') + 1);
      for (const auto& [red, green, blue] : {std::array{"R", "G", "B"}, {"r", "g", "b"}, {"red", "green", "blue"}}) {
        const auto has = [&](const char* colour) { return header.channels().findChannel(prefix + colour) != nullptr; };
        if (name != prefix + red || !has(green) || !has(blue)) continue;
        const bool is_named_part = prefix.empty() && part > 0 && header.hasName();
        layers.push_back({is_named_part ? header.name() : prefix.substr(0, prefix.size() - 1),
                          part,
                          {name, prefix + green, prefix + blue}});
      }
    }
  }
  if (layers.empty())
    throw InputError("it has no channels R, G and B, only {:.200}", fmt::format("{}", fmt::join(all, ", ")));
  return layers;
}

ColourLayer chosen_layer(const std::vector<ColourLayer>& layers, const std::string& wanted) {
  if (const auto found = std::ranges::find(layers, wanted, &ColourLayer::name); found != layers.end()) return *found;
  // Blender's name for the picture itself.
  const auto is_combined = [](const ColourLayer& layer) { return layer.name.ends_with("Combined"); };
  if (wanted.empty() && layers.size() == 1) return layers.front();
  if (wanted.empty() && std::ranges::count_if(layers, is_combined) == 1)
    return *std::ranges::find_if(layers, is_combined);
  std::string names;
  for (const ColourLayer& layer : layers) names += layer.name.empty() ? "" : fmt::format(", \"{}\"", layer.name);
  if (names.empty()) throw InputError("it has no layers; remove sky.layer");
  throw InputError("set sky.layer to one of its layers of colour: {:.400}", names.substr(2));
}

HdrImage read_exr_sky(const std::filesystem::path& path, const std::string& wanted) try {
  Imf::MultiPartInputFile parts(path.c_str());
  const ColourLayer layer = chosen_layer(colour_layers(parts), wanted);
  Imf::InputPart file(parts, layer.part);
  const Imf::Header& header = file.header();
  const Imath::Box2i window = header.dataWindow();
  HdrImage sky = allocate_sky(window.size().x + 1, window.size().y + 1);
  if (!file.isComplete()) throw InputError("it is cut short");
  Imf::FrameBuffer pixels;
  Quad<float>& first = sky.texels.front();
  for (int i = 0; i < 3; ++i)
    pixels.insert(layer.channels[i],
                  Imf::Slice::Make(Imf::FLOAT, std::array{&first.x, &first.y, &first.z}[i], window, sizeof(first)));
  file.setFrameBuffer(pixels);
  file.readPixels(window.min.y, window.min.y + sky.height - 1);
  // The lower half is never shown, but a truncated file is still rejected.
  file.setFrameBuffer(Imf::FrameBuffer{});
  const char* raw = nullptr;
  int size = 0;
  if (!header.hasTileDescription()) file.rawPixelData(window.max.y, raw, size);
  convert_sky(sky, Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities());
  return sky;
} catch (const Iex::BaseExc& error) {
  throw InputError("{}", error.what());
}

// From a line of the header, such as "PRIMARIES= 0.64 0.33 0.29 0.6 0.15 0.06 0.333 0.333".
Imf::Chromaticities radiance_primaries(std::string_view file) {
  constexpr std::string_view kKey = "PRIMARIES=";
  for (std::string_view line = take_line(file); !line.empty(); line = take_line(file)) {
    const std::vector<std::string_view> words = split(line.substr(line.starts_with(kKey) ? kKey.size() : line.size()));
    if (words.size() != 8) continue;
    const auto point = [&](std::size_t i) {
      return Imath::V2f(Imath::V2d(number_or_nan(words[i]), number_or_nan(words[i + 1])));
    };
    return {point(0), point(2), point(4), point(6)};
  }
  return {};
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
  convert_sky(sky, radiance_primaries(file));
  return sky;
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

bool HdrImage::is_black() const {
  return std::ranges::all_of(texels, [](const Quad<float>& texel) { return texel.x + texel.y + texel.z == 0; });
}

HdrImage read_sky_image(const std::filesystem::path& path, const std::string& layer) try {
  const bool is_exr = format_of(path) == ".exr";
  if (!is_exr && !layer.empty()) throw InputError("only an EXR file has layers; remove sky.layer");
  HdrImage sky = is_exr ? read_exr_sky(path, layer) : read_radiance_sky(path);
  constexpr int kMaxWidth = 8192;
  return sky.width > kMaxWidth ? sky.downsampled(kMaxWidth, kMaxWidth / 4) : sky;
} catch (const InputError& error) {
  throw InputError("can't use \"{}\" as a sky: {}", path.string(), error.what());
}

}  // namespace spindrift
