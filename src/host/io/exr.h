// OpenEXR files. They are written with lossless compression.
#pragma once

#include <ImathMatrix.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/io/primaries.h"

namespace spindrift {

struct ExrChannel {
  std::string name;
  const float* values;
  std::size_t stride;          // floats from one pixel to the next
  std::size_t row_stride = 0;  // floats from one row to the next; 0 if rows are contiguous
  bool is_half = false;        // in the file
  bool is_negated = false;     // likewise
};

// As OpenEXR defines them: for row vectors, with a left-handed camera space, and 0 to 1 across and down the picture.
struct ExrCamera {
  Imath::M44f world_to_camera;
  std::optional<Imath::M44f> world_to_ndc;  // unless the lens is panoramic
  double frames_per_second;
};

struct ExrHeader {
  int width, height;
  std::string comment = {};
  std::optional<ExrCamera> camera = {};
  std::vector<std::string> id_names = {};  // of the values of the id pass, from 0
  // These two are written only with a camera.
  ColourSpace colour_space = ColourSpace::kRec709;
  float display_gain = 1;
  Imath::V2i overscan{0, 0};  // the data window's further pixels, on each side

  [[nodiscard]] Imath::V2i data_size() const { return Imath::V2i(width, height) + overscan * 2; }
};

// Writes rows from the top down. The file is renamed into place after the last.
class ExrWriter {
 public:
  ExrWriter(const std::filesystem::path& path, const ExrHeader& header, const std::vector<ExrChannel>& channels);
  ~ExrWriter();

  // The channels' values start at the first of these rows.
  void append(int rows, const std::vector<ExrChannel>& channels);

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

inline void write_exr(const std::filesystem::path& path, const ExrHeader& header,
                      const std::vector<ExrChannel>& channels) {
  ExrWriter(path, header, channels).append(header.data_size().y, channels);
}

struct ExrImage {
  int width, height;
  std::map<std::string, std::vector<float>> channels;  // in rows from the top
};

// Throws InputError.
ExrImage read_exr(const std::filesystem::path& path);

// Whether a scan-line file holds its last line.
bool is_complete_exr(const std::filesystem::path& path);

}  // namespace spindrift
