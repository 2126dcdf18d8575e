#include "host/batch/label_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/interrupt.h"
#include "host/batch/output_pattern.h"
#include "host/batch/resume.h"
#include "host/io/files.h"
#include "host/io/json.h"
#include "host/io/partial_file.h"
#include "host/io/stamp.h"
#include "host/record/labels.h"
#include "host/scene/fingerprint.h"

namespace spindrift {
namespace {

bool is_whole_with_stamp(const std::filesystem::path& file, const Stamp& wanted) {
  const std::optional<Stamp> found = is_plain_file(file) ? read_stamp(file) : std::nullopt;
  return found && found->text() == wanted.text() && !is_truncated(file);
}

}  // namespace

OutputPattern LabelSet::parts_of(const std::filesystem::path& file, const std::string& scene_name) {
  return {std::filesystem::path(file).replace_extension(".frames") / "", scene_name, 2, {".json"}};
}

void LabelSet::require_none_dropped(const std::filesystem::path& file, std::vector<int> frames) {
  if (!is_plain_file(file) || !read_stamp(file)) return;
  std::ifstream text(file);
  const auto skip_masks = [](int depth, Json::parse_event_t event, const Json& key) {
    return depth != 1 || event != Json::parse_event_t::key || key == "images";
  };
  const Json set = Json::parse(text, skip_masks, false);
  if (!set.contains("images") || set["images"].size() < 2) return;
  std::ranges::sort(frames);
  for (const Json& image : set["images"]) {
    if (!image.contains("id") || !image["id"].is_number_integer()) continue;
    if (const int frame = image["id"]; !std::ranges::binary_search(frames, frame)) {
      throw InputError(
          "\"{}\" has the labels of frame {}, which this job would drop; add that frame to --frames, with "
          "--skip-existing, or choose another file, or remove it",
          file.string(), frame);
    }
  }
}

LabelSet::LabelSet(std::filesystem::path file, FileSeries parts, std::vector<int> frames, Categories categories)
    : file_(std::move(file)), parts_(std::move(parts)), frames_(std::move(frames)), categories_(std::move(categories)) {
  std::ranges::sort(frames_);
}

Stamp LabelSet::stamp() const {
  std::vector<std::uint64_t> hashes(frames_.size());
  std::ranges::transform(frames_, hashes.begin(), [&](int frame) { return *parts_.hash_of(frame); });
  return Stamp::of(Fingerprint().add(frames_).add(hashes).add(json_text(categories_.list())).value(), frames_.front());
}

bool LabelSet::is_current() const { return is_whole_with_stamp(file_, stamp()); }

bool LabelSet::join() const {
  const auto is_done = [&](int frame) {
    return is_whole_with_stamp(parts_.pattern.path_of(frame), Stamp::of(*parts_.hash_of(frame), frame));
  };
  if (!std::ranges::all_of(frames_, is_done)) return false;

  // Masks are passed on as they are read, so that a large set need not fit in memory. Each entry is one line.
  clear_partial_files(OutputPattern::plain(file_), {frames_.front()});
  PartialFile set(file_);
  set.append(fmt::format("{{\n\"info\": {},\n\"categories\": {},\n\"annotations\": [",
                         Json{{"description", stamp().text()}}.dump(), categories_.list().dump()));
  std::string images;
  const char* separator = "\n";
  for (const int frame : frames_) {
    DeferredInterrupts::throw_if_pending();
    Json part = read_json_or_discard(parts_.pattern.path_of(frame));
    if (categories_.conflict_with(part)) return false;
    images += (images.empty() ? "\n" : ",\n") + part["images"][0].dump();
    for (const Json& annotation : part["annotations"]) set.append(std::exchange(separator, ",\n") + annotation.dump());
  }
  set.append("\n],\n\"images\": [" + images + "\n]\n}\n");
  set.commit();
  return true;
}

}  // namespace spindrift
