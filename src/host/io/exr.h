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

namespace spindrift {

struct ExrChannel {
  std::string name;
  const float* values;
  std::size_t stride;          // floats from one pixel to the next
  std::size_t row_stride = 0;  // floats from one row to the next; 0 if rows are contiguous
  bool is_half = false;        // in the file
};

// As OpenEXR defines them: for row vectors, with a left-handed camera space, and 0 to 1 across and down the picture.
struct ExrCamera {
  Imath::M44f world_to_camera, world_to_ndc;
  double frames_per_second;
};

struct ExrHeader {
  int width, height;
  std::string comment = {};
  std::optional<ExrCamera> camera = {};
  std::vector<std::string> id_names = {};  // of the values of the id pass, from 0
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
  ExrWriter(path, header, channels).append(header.height, channels);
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
