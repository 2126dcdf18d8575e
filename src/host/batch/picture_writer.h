// From bands of pixels to a PNG or an EXR file, as their layout has it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/batch/pipeline.h"
#include "host/io/exr.h"
#include "host/io/png.h"

namespace spindrift {

class PictureWriter {
 public:
  explicit PictureWriter(Encoding encoding) : encoding_(encoding) {}

  // Whole frames may come on several threads at once. The bands of a larger one must come in order.
  void add(const PictureBand& band, const std::filesystem::path& path, const std::string& stamp);

 private:
  void add_to_png(const PictureBand& band, const std::filesystem::path& path, const std::string& stamp);

  Encoding encoding_;
  // Of the frame that is coming in bands.
  std::vector<std::uint8_t> gathered_;
  std::optional<ExrWriter> exr_;
};

}  // namespace spindrift
