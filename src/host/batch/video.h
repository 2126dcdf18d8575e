// A video file, which the ffmpeg program encodes from raw frames.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "host/io/partial_file.h"
#include "host/io/subprocess.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"

namespace spindrift {

inline const std::vector<std::string> kVideoFormats{".mp4", ".webm", ".mov"};
inline bool is_video_format(const std::string& format) { return std::ranges::count(kVideoFormats, format) > 0; }

// Throws InputError if the codec does not suit the file or the picture.
std::vector<std::string> ffmpeg_options(const std::string& format, const SceneDescription& scene,
                                        const PixelLayout& layout);

class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& path, std::vector<std::string> options, const std::string& comment);

  // Rows, in order.
  void add(std::span<const std::uint8_t> pixels) { ffmpeg_.write(pixels); }
  // Gives the file its name.
  void finish();

 private:
  PartialFile file_;
  Subprocess ffmpeg_;
};

}  // namespace spindrift
