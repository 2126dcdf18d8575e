#include "host/compare/file_comparison.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <cctype>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "host/base/errors.h"
#include "host/compare/picture_difference.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/png.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

// 12 for sea.0012.png, and -12 for sea.-012.png. A dash after a letter, as in sea-0012.png, is no sign.
std::optional<int> frame_number(const fs::path& name) {
  const std::string stem = name.stem();
  std::size_t start = stem.find_last_not_of("0123456789") + 1;
  if (start > 0 && stem[start - 1] == '-' &&
      (start == 1 || std::isalnum(static_cast<unsigned char>(stem[start - 2])) == 0))
    --start;
  int number = 0;
  return std::from_chars(stem.data() + start, stem.data() + stem.size(), number).ec == std::errc()
             ? std::optional(number)
             : std::nullopt;
}

void add_frame_names(const fs::path& folder, std::set<std::string>& names) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && format_of(entry.path()) == ".png") names.insert(name);
  }
  if (error) throw InputError("can't read the folder \"{}\": {}", folder.string(), error.message());
}

void compare_pair(const fs::path& a, const fs::path& b, const FileComparisonOptions& options, FileComparison& result) {
  const Image first = read_image(a);
  const Image second = read_image(b);
  if (first.width != second.width || first.height != second.height) {
    result.problem = fmt::format("\"{}\" is {}x{}, but \"{}\" is {}x{}", a.string(), first.width, first.height,
                                 b.string(), second.width, second.height);
    return;
  }
  result.difference = measure_difference(first, second);
  if (options.heat_maps)
    write_png(*options.heat_maps / (a.stem().string() + ".difference.png"), heat_map(first, second).view(),
              Encoding::kSrgb);
}

std::vector<FileComparison> list_frames(const fs::path& a, const fs::path& b, const FileComparisonOptions& options) {
  std::set<std::string> names;
  add_frame_names(a, names);
  add_frame_names(b, names);
  if (names.empty()) throw InputError("neither \"{}\" nor \"{}\" holds a PNG file", a.string(), b.string());

  std::set<int> wanted;
  if (options.frames) wanted.insert(options.frames->begin(), options.frames->end());
  std::set<int> absent = wanted;
  std::vector<FileComparison> frames;
  for (const std::string& name : names) {
    const std::optional<int> number = frame_number(name);
    if (number) absent.erase(*number);
    if (!options.frames || (number && wanted.contains(*number))) frames.push_back({name, {}, {}});
  }
  for (const int number : absent) frames.push_back({fmt::format("frame {}", number), {}, "missing from both folders"});
  return frames;
}

std::vector<FileComparison> compare_folders(const fs::path& a, const fs::path& b,
                                            const FileComparisonOptions& options) {
  std::vector<FileComparison> frames = list_frames(a, b, options);
  tbb::parallel_for_each(frames, [&](FileComparison& frame) {
    for (const fs::path& folder : {a, b}) {
      if (frame.problem.empty() && !fs::exists(folder / frame.name))
        frame.problem = fmt::format("missing from \"{}\"", folder.string());
    }
    try {
      if (frame.problem.empty()) compare_pair(a / frame.name, b / frame.name, options, frame);
    } catch (const InputError& error) {
      frame.problem = error.what();
    }
  });
  return frames;
}

}  // namespace

std::vector<FileComparison> compare_files(const fs::path& a, const fs::path& b, const FileComparisonOptions& options) {
  std::error_code ignored;
  for (const fs::path& path : {a, b}) {
    if (!fs::exists(path, ignored)) throw InputError("there is no picture or folder \"{}\"", path.string());
  }
  const bool are_folders = fs::is_directory(a);
  if (are_folders != fs::is_directory(b))
    throw InputError("of \"{}\" and \"{}\" only one is a folder; give two pictures or two folders", a.string(),
                     b.string());
  if (!are_folders && options.frames)
    throw InputError("--frames picks frames of a scene or of two folders, not of two pictures");
  if (options.heat_maps) prepare_to_write(*options.heat_maps / "difference.png");
  if (are_folders) return compare_folders(a, b, options);
  FileComparison result{a.filename(), {}, {}};
  compare_pair(a, b, options, result);
  return {result};
}

}  // namespace spindrift
