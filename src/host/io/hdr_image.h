// HDR images in linear RGB, from Radiance and OpenEXR files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "kernels/math/lanes.h"

namespace spindrift {

struct HdrImage {
  int width = 0;
  int height = 0;
  std::vector<Quad<float>> texels;  // finite, and not negative

  // Downsampled with a box filter, so that neither side exceeds its limit.
  [[nodiscard]] HdrImage downsampled(int most_width, int most_height) const;
  [[nodiscard]] Extent size() const { return {width, height}; }
  [[nodiscard]] bool is_black() const;
  [[nodiscard]] std::size_t bytes() const { return texels.size() * sizeof(Quad<float>); }
};

// The half above the horizon of an equirectangular sky, in Rec. 709. `layer` is an EXR file's, and may be empty if the
// file leaves no doubt. Throws InputError.
HdrImage read_sky_image(const std::filesystem::path& path, const std::string& layer = {});

}  // namespace spindrift
