// Cuts a lens's picture into cells, and aims a pinhole view at each.
#pragma once

#include <vector>

#include "host/frame/pass.h"
#include "host/scene/scene.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// What must be drawn for a region: itself, or through a lens a part of each face that reaches it.
std::vector<Pass> views_of(const SceneDescription& scene, const Pass& region);

// The part of the canvas that a region's faces are resampled into. A panorama's runs on past its left and right edges.
PixelRect rect_to_warp(const SceneDescription& scene, const Pass& region);

}  // namespace spindrift
