// What a frame's EXR file holds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/frame/pass_report.h"
#include "host/io/exr.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"

namespace spindrift {

ExrHeader exr_header(const SceneDescription& scene, const PassReport& report, const PixelLayout& layout,
                     const std::string& stamp);

// The sea, the ground, the spray, and then each object.
std::vector<std::string> matte_names(const SceneDescription& scene);

// Names a layout's channels, which come in its own order, and adds those that repeat them in another convention.
void name_exr_channels(std::vector<ExrChannel>& channels, const PixelLayout& layout,
                       std::span<const std::string> mattes);

// For the channels of a whole picture, in that order. Its colour is stored in 16 bits if they can hold it.
void use_halves_if_they_suit(std::span<ExrChannel> channels, const ExrHeader& header);

}  // namespace spindrift
