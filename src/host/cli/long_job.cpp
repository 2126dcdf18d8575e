#include "host/cli/long_job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/resume.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/io/shell_quote.h"

namespace spindrift {
namespace {

std::string resume_command(const Invocation& invocation) {
  std::string line = fmt::format("{} {}{}", shell_quote(program_invocation_name), invocation.words.front(),
                                 invocation.has("skip-existing") ? "" : " --skip-existing");
  for (const std::string& word : std::span(invocation.words).subspan(1)) line += " " + shell_quote(word);
  return line;
}

// As --frames takes them.
std::string frame_ranges(const std::vector<int>& frames) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < frames.size(); first = ++last) {
    while (last + 1 < frames.size() && frames[last + 1] == frames[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(frames[first]) : fmt::format("{}-{}", frames[first], frames[last]));
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

}  // namespace

std::vector<int> own_frames(const Invocation& invocation, const std::vector<int>& frames) {
  const std::optional<std::string> shard = invocation.last("shard");
  if (!shard) return frames;
  const std::size_t slash = shard->find('/');
  const long first = whole_number(shard->substr(0, slash)).value_or(-1);
  const long count = slash == std::string::npos ? 0 : whole_number(shard->substr(slash + 1)).value_or(0);
  if (first < 0 || first >= count)
    throw InputError("--shard takes I/N, with I from 0 to N - 1, such as 0/4, not \"{:.60}\"", *shard);
  std::vector<int> own;
  for (std::size_t i = first; i < frames.size(); i += count) own.push_back(frames[i]);
  return own;
}

std::vector<int> frames_to_make(const Invocation& invocation, std::span<const FileSeries> files,
                                std::vector<int> frames) {
  if (!invocation.has("skip-existing")) return frames;
  std::vector<int> missing = missing_frames(files, frames);
  invocation.console.log << fmt::format("Found {} of {} done\n", frames.size() - missing.size(),
                                        counted(frames.size(), "frame"));
  for (const FileSeries& series : files) clear_partial_files(series.pattern, frames);
  return missing;
}

int report_missing(const Invocation& invocation, std::span<const FileSeries> files, const std::vector<int>& frames) {
  const std::vector<int> missing = missing_frames(files, frames);
  invocation.console.out << fmt::format("Missing {} of {}{}{}\n", missing.size(), counted(frames.size(), "frame"),
                                        missing.empty() ? "" : ": ", frame_ranges(missing));
  return missing.empty() ? kDone : kFailed;
}

Unfinished::Unfinished(const Invocation& invocation) : std::runtime_error(resume_command(invocation)) {}

}  // namespace spindrift
