#include <algorithm>
#include <cstddef>
#include <filesystem>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/input_files.h"
#include "host/io/png.h"
#include "spindrift/spindrift.h"

namespace spindrift {

void Frame::save(const std::filesystem::path& path) const {
  if (format_of(path) != ".png") throw InputError("a frame is saved as PNG: end \"{}\" in .png", path.string());
  prepare_to_write(path, InputFiles(input_files_));
  if (alpha_.empty()) return write_png(path, ImageView{rgb_.data(), width_, height_, 3}, Encoding::kSrgb, stamp_);
  Image rgba(width_, height_, 4);
  for (std::size_t pixel = 0; pixel < alpha_.size(); ++pixel) {
    std::copy_n(&rgb_[3 * pixel], 3, &rgba.pixels[4 * pixel]);
    rgba.pixels[4 * pixel + 3] = alpha_[pixel];
  }
  write_png(path, rgba.view(), Encoding::kSrgb, stamp_);
}

}  // namespace spindrift
