// What an earlier run of a job has left in its folders.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "host/batch/output_pattern.h"

namespace spindrift {

// One file for each frame.
struct FileSeries {
  OutputPattern pattern;
  // What a frame's stamp must hold; nothing for a frame that this job knows nothing of.
  std::function<std::optional<std::uint64_t>(int frame)> hash_of;
};

// Those of `frames` that lack a whole file in any series. Throws InputError if a file of any frame, wanted or not, was
// made from another scene or by another release.
std::vector<int> missing_frames(std::span<const FileSeries> series, const std::vector<int>& frames);

// Removes the partial files of these frames. Those of other frames may belong to a shard that is running.
void clear_partial_files(const OutputPattern& pattern, std::vector<int> frames);

}  // namespace spindrift
