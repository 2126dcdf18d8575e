#include "host/batch/picture_writer.h"

#include <ImfThreading.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "host/batch/pipeline.h"
#include "host/io/exr.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "host/record/exr_layers.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"

namespace spindrift {
namespace {

std::vector<ExrChannel> exr_channels(const PictureBand& band) {
  const std::size_t width = band.rect.width;
  std::vector<ExrChannel> channels;
  const std::size_t count = band.layout.pixel_bytes() / sizeof(float);
  channels.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    channels.push_back({{}, reinterpret_cast<const float*>(band.bytes.data()) + i * width, 1, width * count});
  name_exr_channels(channels, band.layout, matte_names(band.world.scene));
  return channels;
}

}  // namespace

void PictureWriter::add_to_png(const PictureBand& band, const std::filesystem::path& path, const std::string& stamp) {
  const SceneDescription::Output& output = band.world.scene.output;
  if (band.is_compressed)
    return write_png(path, CompressedImage{band.bytes, output.width, output.height, band.layout.pixel_bytes()},
                     encoding_, stamp);
  Image cropped;
  const std::span<const std::uint8_t> rows = band.without_overscan(cropped);
  ImageView picture{rows.data(), output.width, output.height, band.layout.pixel_bytes()};
  if (!band.is_first() || !band.is_last()) {
    if (band.is_first()) gathered_.clear();
    gathered_.reserve(static_cast<std::size_t>(picture.width) * picture.channels * picture.height);
    gathered_.insert(gathered_.end(), rows.begin(), rows.end());
    picture.pixels = gathered_.data();
  }
  if (band.is_last()) write_png(path, picture, encoding_, stamp);
}

void PictureWriter::add(const PictureBand& band, const std::filesystem::path& path, const std::string& stamp) {
  if (band.layout.format != PixelFormat::kLinear) return add_to_png(band, path, stamp);
  const ExrHeader header = exr_header(band.world.scene, band.report, band.layout, stamp);
  std::vector<ExrChannel> channels = exr_channels(band);
  if (band.is_first() && band.is_last()) {
    use_halves_if_they_suit(channels, header);
    return write_exr(path, header, channels);
  }
  if (band.is_first()) {
    Imf::setGlobalThreadCount(tbb::this_task_arena::max_concurrency());  // bands come one at a time
    exr_.emplace(path, header, channels);
  }
  exr_->append(band.rect.height, channels);
}

}  // namespace spindrift
