#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/api/frame_arrays.h"
#include "host/api/frame_data.h"
#include "host/base/errors.h"
#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/input_files.h"
#include "host/io/png.h"
#include "host/record/exr_layers.h"
#include "kernels/film/output_image.h"
#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

void require_part(bool is_held, std::string_view part) {
  if (!is_held) throw InputError("this frame was rendered without {}; ask for it in FrameOptions", part);
}

std::span<const std::uint8_t> bytes_on_host(const Array<std::uint8_t>& array) {
  return {array.values.get(), array.gpu ? 0 : array.size()};
}

Image eight_bit_picture(const FrameArrays& arrays) {
  const FrameArrays near = FrameArrays{arrays.heap, {}, arrays.rgb, arrays.alpha, {}, {}, {}}.on_host();
  const std::span<const std::uint8_t> rgb = bytes_on_host(near.rgb);
  const std::span<const std::uint8_t> alpha = bytes_on_host(near.alpha);
  Image picture(near.rgb.width, near.rgb.height, alpha.empty() ? 3 : 4);
  if (alpha.empty()) std::ranges::copy(rgb, picture.pixels.begin());
  for (std::size_t pixel = 0; pixel < alpha.size(); ++pixel) {
    std::copy_n(&rgb[3 * pixel], 3, &picture.pixels[4 * pixel]);
    picture.pixels[4 * pixel + 3] = alpha[pixel];
  }
  return picture;
}

void write_layers(const std::filesystem::path& path, const ExrHeader& header, const FrameArrays& arrays,
                  std::span<const std::string> mattes) {
  std::vector<ExrChannel> channels;
  const auto add = [&](const Array<float>& array) {
    const auto stride = static_cast<std::size_t>(array.channels);
    for (std::size_t i = 0; i < stride; ++i)
      channels.push_back({{}, array.values.get() + i, stride, stride * array.width});
  };
  add(arrays.linear);
  add(arrays.linear_alpha);
  std::ranges::for_each(arrays.passes, add);
  name_exr_channels(channels, arrays.layout, mattes);
  use_halves_if_they_suit(channels, header);
  write_exr(path, header, channels);
}

}  // namespace

Aov aov_named(std::string_view name) {
  const auto* found = std::ranges::find(kAovNames, name);
  if (found == kAovNames.end())
    throw InputError("an AOV is one of {}, not \"{:.60}\"", fmt::join(kAovNames, ", "), name);
  return static_cast<Aov>(found - kAovNames.begin());
}

int Frame::number() const { return static_cast<int>(std::lround(data_->instant.frame)); }
double Frame::time() const { return data_->instant.time; }
const Array<std::uint8_t>& Frame::rgb_array() const { return data_->arrays.rgb; }
const Array<std::uint8_t>& Frame::alpha_array() const { return data_->arrays.alpha; }
std::span<const std::uint8_t> Frame::rgb() const { return bytes_on_host(rgb_array()); }
std::span<const std::uint8_t> Frame::alpha() const { return bytes_on_host(alpha_array()); }
std::span<const std::string> Frame::matte_names() const { return data_->matte_names; }
std::span<const std::string> Frame::messages() const { return data_->messages; }

const Array<float>& Frame::linear() const {
  require_part(data_->arrays.linear.values != nullptr, "linear light");
  return data_->arrays.linear;
}

const Array<float>& Frame::linear_alpha() const {
  require_part(data_->arrays.linear.values != nullptr, "linear light");
  return data_->arrays.linear_alpha;
}

const Array<float>& Frame::aov(std::string_view name) const {
  const Array<float>& pass = data_->arrays.passes[static_cast<int>(aov_named(name))];
  require_part(pass.values != nullptr, name);
  return pass;
}

const std::string& Frame::labels() const {
  require_part(data_->labels.has_value(), "labels");
  return *data_->labels;
}

const std::string& Frame::metadata() const {
  require_part(data_->metadata.has_value(), "metadata");
  return *data_->metadata;
}

std::string Frame::png() const { return encode_png(eight_bit_picture(data_->arrays).view(), Encoding::kSrgb); }

void Frame::save(const std::filesystem::path& path) const {
  const std::string format = format_of(path);
  if (format != ".png" && format != ".exr")
    throw InputError("can't tell a format from \"{}\": end it in .png or .exr", path.string());
  if (format == ".exr") require_part(data_->arrays.linear.values != nullptr, "linear light");
  prepare_to_write(path, InputFiles(data_->input_files));
  if (format == ".exr") return write_layers(path, data_->exr_header, data_->arrays.on_host(), data_->matte_names);
  write_png(path, eight_bit_picture(data_->arrays).view(), Encoding::kSrgb, data_->stamp);
}

}  // namespace spindrift
