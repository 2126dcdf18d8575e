// A mask as COCO's compressed run lengths (Lin and others 2014), which go down each column in turn.
#pragma once

#include <span>
#include <string>

#include "host/frame/object_labels.h"
#include "kernels/math/lanes.h"

namespace spindrift {

// `runs` are in order, and there is at least one.
std::string coco_run_lengths(std::span<const PixelRun> runs, const Extent& picture);

}  // namespace spindrift
