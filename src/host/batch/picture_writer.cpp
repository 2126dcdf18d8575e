#include "host/batch/picture_writer.h"

#include <ImfThreading.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "host/batch/frame_record.h"
#include "host/batch/pipeline.h"
#include "host/io/exr.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"

namespace spindrift {
namespace {

// Whether the brightest value is one that a half holds, with room for far darker ones beneath it.
bool colour_suits_halves(const PictureBand& band) {
  const int pitch = band.rect.width * band.layout.pixel_bytes();
  float brightest = 0;
  for (int y = 0; y < band.rect.height; ++y) {
    const auto* row = reinterpret_cast<const float*>(row_of(band.bytes.data(), y, pitch));
    for (int i = 0; i < 3 * band.rect.width; ++i) brightest = max(brightest, row[i]);
  }
  return brightest <= 65504 && brightest >= 1.0f / 64;
}

std::vector<ExrChannel> exr_channels(const PictureBand& band, bool has_half_colour) {
  const std::array<std::vector<std::string>, kDataPassCount> pass_channels{{{"Z"},
                                                                            {"normal.X", "normal.Y", "normal.Z"},
                                                                            {"position.X", "position.Y", "position.Z"},
                                                                            {"motion.X", "motion.Y", "motion.Z"},
                                                                            {"foam.Y"},
                                                                            {"id.Y"}}};
  const std::size_t width = band.rect.width;
  std::vector<ExrChannel> channels;
  const auto add = [&](const std::string& name, bool is_half) {
    channels.push_back({name, reinterpret_cast<const float*>(band.bytes.data()) + channels.size() * width, 1,
                        width * band.layout.pixel_bytes() / sizeof(float), is_half});
  };
  for (const char* name : {"R", "G", "B", "A"}) add(name, has_half_colour);
  for (int pass = 0; pass < kDataPassCount; ++pass) {
    if (!band.layout.has(static_cast<DataPass>(pass))) continue;
    for (const std::string& name : pass_channels[pass]) add(name, false);
  }
  return channels;
}

}  // namespace

void PictureWriter::add_to_png(const PictureBand& band, const std::filesystem::path& path, const std::string& stamp) {
  const SceneDescription::Output& output = band.world.scene.output;
  if (band.is_compressed)
    return write_png(path, CompressedImage{band.bytes, output.width, output.height, band.layout.pixel_bytes()},
                     encoding_, stamp);
  ImageView picture{band.bytes.data(), output.width, output.height, band.layout.pixel_bytes()};
  if (!band.is_first() || !band.is_last()) {
    const int pitch = picture.width * picture.channels;
    gathered_.resize(static_cast<std::size_t>(pitch) * picture.height);
    std::ranges::copy(band.bytes, row_of(gathered_.data(), band.rect.y, pitch));
    picture.pixels = gathered_.data();
  }
  if (band.is_last()) write_png(path, picture, encoding_, stamp);
}

void PictureWriter::add(const PictureBand& band, const std::filesystem::path& path, const std::string& stamp) {
  if (band.layout.format != PixelFormat::kLinear) return add_to_png(band, path, stamp);
  const SceneDescription& scene = band.world.scene;
  const ExrHeader header{scene.output.width, scene.output.height, stamp, exr_camera(scene, band.report.viewpoint),
                         band.layout.has(DataPass::kId) ? id_names(scene) : std::vector<std::string>()};
  if (band.is_first() && band.is_last()) return write_exr(path, header, exr_channels(band, colour_suits_halves(band)));
  const std::vector<ExrChannel> channels = exr_channels(band, false);
  if (band.is_first()) {
    Imf::setGlobalThreadCount(tbb::this_task_arena::max_concurrency());  // bands come one at a time
    exr_.emplace(path, header, channels);
  }
  exr_->append(band.rect.height, channels);
}

}  // namespace spindrift
