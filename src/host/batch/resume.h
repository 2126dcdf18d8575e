// What an earlier run of a job has left in its folders.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/batch/output_pattern.h"
#include "host/io/json.h"

namespace spindrift {

// One file for each frame.
struct FileSeries {
  OutputPattern pattern;
  // What a frame's stamp must hold; nothing for a frame that this job knows nothing of.
  std::function<std::optional<std::uint64_t>(int frame)> hash_of;
  // Why a whole file with that stamp still can't be kept, if it can't. It completes a sentence about the file.
  std::function<std::optional<std::string>(const std::filesystem::path& file)> fault_of = {};
};

// Those of `frames` that lack a whole file in any series. Throws InputError if a file of any frame, wanted or not, was
// made from another scene or by another release.
std::vector<int> missing_frames(std::span<const FileSeries> series, const std::vector<int>& frames);

// A discarded value, which contains nothing, if the file is not JSON.
Json read_json_or_discard(const std::filesystem::path& file);

// Removes the partial files of these frames that a stopped job has left.
void clear_partial_files(const OutputPattern& pattern, std::vector<int> frames);

}  // namespace spindrift
