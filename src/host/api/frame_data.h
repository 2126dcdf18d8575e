// What a public Frame holds.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/api/frame_arrays.h"
#include "host/io/exr.h"
#include "host/scene/track.h"
#include "kernels/film/output_image.h"
#include "spindrift/spindrift.h"

namespace spindrift {

struct Frame::Data {
  Instant instant;
  FrameArrays arrays;
  std::string stamp;  // of its PNG file
  ExrHeader exr_header;
  std::vector<std::string> matte_names;
  std::optional<std::string> labels, metadata;
  std::vector<std::string> messages;
  std::vector<std::filesystem::path> input_files;
};

// Throws InputError.
Aov aov_named(std::string_view name);

}  // namespace spindrift
