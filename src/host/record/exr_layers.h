// What a frame's EXR file holds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/frame/camera.h"
#include "host/io/exr.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"

namespace spindrift {

ExrHeader exr_header(const SceneDescription& scene, const Viewpoint& view, const PixelLayout& layout,
                     const std::string& stamp);

// In the layout's own order.
std::vector<std::string> exr_channel_names(const PixelLayout& layout);

// For the channels of a whole picture, in that order. Its colour is stored in 16 bits if they can hold it.
void use_halves_if_they_suit(std::span<ExrChannel> channels, const ExrHeader& header);

}  // namespace spindrift
