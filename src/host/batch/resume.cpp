#include "host/batch/resume.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/output_pattern.h"
#include "host/io/files.h"
#include "host/io/json.h"
#include "host/io/partial_file.h"
#include "host/io/stamp.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

void for_each_name(const OutputPattern& pattern, const std::function<void(const fs::path&)>& visit) {
  const fs::path folder = fs::path(pattern.text()).parent_path();
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error))
    visit(folder / entry.path().filename());
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  if (error && error != std::errc::no_such_file_or_directory)
    throw InputError("can't read the folder \"{}\": {}", folder.string(), error.message());
}

[[noreturn]] void refuse_to_resume(const fs::path& file, std::string_view reason) {
  throw InputError("\"{}\" {}, so this job can't go on from it; choose another output, or remove the old frames",
                   file.string(), reason);
}

bool is_finished(const fs::path& file, const Stamp& wanted, const FileSeries& series) {
  if (!fs::is_regular_file(file)) throw InputError("can't write \"{}\": it is not a regular file", file.string());
  const std::optional<Stamp> found = read_stamp(file);
  if (!found) {
    constexpr std::uintmax_t kLongestHeader = 1024;  // a file may be cut short before its stamp
    if (fs::file_size(file) < kLongestHeader && is_truncated(file)) return false;
    refuse_to_resume(file, "has no stamp of Spindrift's");
  }
  if (found->version != wanted.version) refuse_to_resume(file, "was made by Spindrift " + found->version);
  if (found->scene != wanted.scene) refuse_to_resume(file, "is of a different scene, size, view or input file");
  if (found->frame != wanted.frame) refuse_to_resume(file, fmt::format("holds frame {}", found->frame));
  if (is_truncated(file)) return false;
  if (const auto fault = series.fault_of ? series.fault_of(file) : std::nullopt) refuse_to_resume(file, *fault);
  return true;
}

}  // namespace

std::vector<int> missing_frames(std::span<const FileSeries> series, const std::vector<int>& frames) {
  if (frames.empty()) return {};
  std::vector<int> finished;  // a frame once for each of its files
  for (const FileSeries& files : series) {
    for_each_name(files.pattern, [&](const fs::path& file) {
      const std::optional<int> frame = files.pattern.frame_of(file.filename(), frames.front());
      const std::optional<std::uint64_t> hash = frame ? files.hash_of(*frame) : std::nullopt;
      if (hash && is_finished(file, Stamp::of(*hash, *frame), files)) finished.push_back(*frame);
    });
  }
  std::ranges::sort(finished);
  std::vector<int> missing = frames;
  std::erase_if(missing, [&](int frame) {
    const auto [first, end] = std::equal_range(finished.begin(), finished.end(), frame);
    return end - first == std::ssize(series);
  });
  return missing;
}

Json read_json_or_discard(const fs::path& file) { return Json::parse(read_file(file, 1 << 30), nullptr, false); }

void clear_partial_files(const OutputPattern& pattern, std::vector<int> frames) {
  if (frames.empty()) return;
  std::ranges::sort(frames);
  for_each_name(pattern, [&](const fs::path& file) {
    const std::optional<std::string> target = target_of_partial(file.filename().string());
    const std::optional<int> frame = target ? pattern.frame_of(*target, frames.front()) : std::nullopt;
    if (frame && std::ranges::binary_search(frames, *frame)) remove_if_abandoned(file);
  });
}

}  // namespace spindrift
