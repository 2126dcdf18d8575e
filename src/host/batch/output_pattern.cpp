#include "host/batch/output_pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/input_files.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

struct Placeholder {
  std::size_t start, length, digits;
};

// The last run of #, or else the last %d or %0Nd.
std::optional<Placeholder> find_placeholder(const std::string& name) {
  if (const std::size_t last = name.rfind('#'); last != std::string::npos) {
    const std::size_t start = name.find_last_not_of('#', last) + 1;
    return Placeholder{start, last + 1 - start, last + 1 - start};
  }
  std::optional<Placeholder> found;
  for (std::size_t start = name.find('%'); start != std::string::npos; start = name.find('%', start + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", start + 1);
    if (end == std::string::npos || name[end] != 'd' || end - start > 3) continue;
    found = {start, end + 1 - start, std::max(std::stoul("0" + name.substr(start + 1, end - start - 1)), 1UL)};
  }
  return found;
}

}  // namespace

OutputPattern::OutputPattern(const std::string& path, const std::string& scene_name, std::size_t frame_count,
                             const std::vector<std::string>& formats) {
  if (path.empty()) throw InputError("the output path is empty");
  const std::string name = fs::path(path).filename();
  const std::string extension = fs::path(path).extension();
  const std::optional<Placeholder> placeholder = find_placeholder(name);
  std::error_code ignored;
  if (fs::is_directory(path, ignored) || (extension.empty() && !placeholder)) {
    prefix_ = (fs::path(path) / scene_name).string() + ".";
    digits_ = 4;
    suffix_ = format_ = formats.front();
    return;
  }
  format_ = format_of(path);
  if (std::ranges::count(formats, format_) == 0)
    throw InputError("can't tell a format from \"{}\": end it in {}, or in / if it is a folder", path,
                     fmt::join(formats, " or "));
  if (!placeholder) {
    if (frame_count > 1)
      throw InputError(
          "\"{}\" names one file, but there are {} frames; put #### in the name, or choose one frame with -f", path,
          frame_count);
    prefix_ = path.substr(0, path.size() - extension.size());
    suffix_ = extension;
    return;
  }
  prefix_ = path.substr(0, path.size() - name.size() + placeholder->start);
  digits_ = placeholder->digits;
  suffix_ = name.substr(placeholder->start + placeholder->length);
}

OutputPattern OutputPattern::plain(const fs::path& path) {
  OutputPattern pattern;
  pattern.prefix_ = fs::path(path).replace_extension();
  pattern.suffix_ = path.extension();
  pattern.format_ = format_of(path);
  return pattern;
}

OutputPattern OutputPattern::variant(const std::string& tag, const std::string& format) const {
  OutputPattern other = *this;
  if (!tag.empty()) other.prefix_ += digits_ == 0 ? "." + tag : tag + ".";
  other.suffix_.replace(suffix_.size() - format_.size(), format_.size(), format);
  other.format_ = format;
  return other;
}

fs::path OutputPattern::beside(const std::string& extension) const {
  std::string stem = prefix_.substr(prefix_.rfind('/') + 1);
  stem.erase(stem.find_last_not_of("._- ") + 1);
  return fs::path(text()).parent_path() / ((stem.empty() ? "sea" : stem) + extension);
}

std::optional<int> OutputPattern::frame_of(const std::string& file_name, int only_frame) const {
  const std::size_t start = std::min(prefix_.size() - (prefix_.rfind('/') + 1), file_name.size());
  int frame = only_frame;
  if (digits_ > 0)
    std::from_chars(file_name.data() + start,
                    file_name.data() + std::max(start, file_name.size() - std::min(suffix_.size(), file_name.size())),
                    frame);
  return path_of(frame).filename() == file_name ? std::optional(frame) : std::nullopt;
}

fs::path OutputPattern::path_of(int frame) const {
  return digits_ == 0 ? text() : fmt::format("{}{:0{}}{}", prefix_, frame, digits_, suffix_);
}

void OutputPattern::prepare(std::span<const int> frames, const InputFiles& inputs) const {
  if (frames.empty()) return;
  prepare_to_write(path_of(frames.front()), inputs);
  for (const int frame : frames.subspan(1)) require_replaceable(path_of(frame), inputs);
}

bool OutputPattern::collides_with(const OutputPattern& other, std::vector<int> frames) const {
  const auto folder_of = [](const OutputPattern& pattern) {
    return weakly_canonical(fs::absolute(pattern.text()).parent_path() / "any");
  };
  if (folder_of(*this) != folder_of(other)) return false;
  std::ranges::sort(frames);
  return std::ranges::any_of(frames, [&](int frame) {
    const std::optional<int> theirs = other.frame_of(path_of(frame).filename(), frames.front());
    return theirs && std::ranges::binary_search(frames, *theirs);
  });
}

}  // namespace spindrift
