#include "host/compare/file_comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <new>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "host/base/errors.h"
#include "host/compare/exr_difference.h"
#include "host/compare/picture_difference.h"
#include "host/io/exr.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/input_files.h"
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

bool is_exr(const fs::path& file) { return format_of(file) == ".exr"; }

std::set<std::string> picture_names(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && (format_of(name) == ".png" || is_exr(name))) names.insert(name);
  }
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  if (error) throw InputError("can't read the folder \"{}\": {}", folder.string(), error.message());
  return names;
}

// An EXR file keeps its extension, since a PNG file beside it may have the same stem.
fs::path heat_map_path(const fs::path& folder, const fs::path& picture) {
  return folder / ((is_exr(picture) ? picture.filename() : picture.stem()).string() + ".difference.png");
}

std::string channel_names(const ExrImage& picture) {
  return fmt::format("{}", fmt::join(picture.channels | std::views::keys, ", "));
}

template <class Picture>
std::string size_problem(const fs::path& a, const Picture& first, const fs::path& b, const Picture& second) {
  if (first.width == second.width && first.height == second.height) return {};
  return fmt::format("\"{}\" is {}x{}, but \"{}\" is {}x{}", a.string(), first.width, first.height, b.string(),
                     second.width, second.height);
}

// Both return the heat map, if it is wanted.
Image compare_exrs(const fs::path& a, const fs::path& b, bool wants_map, FileComparison& result) {
  const ExrImage first = read_exr(a);
  const ExrImage second = read_exr(b);
  result.problem = size_problem(a, first, b, second);
  if (!std::ranges::equal(first.channels | std::views::keys, second.channels | std::views::keys))
    result.problem = fmt::format("\"{}\" has the channels {}, but \"{}\" has {}", a.string(), channel_names(first),
                                 b.string(), channel_names(second));
  if (!result.problem.empty()) return {};
  const ExrDifference difference = measure_difference(first, second);
  result.difference = difference.summary;
  result.worst_channel = difference.worst_channel;
  return wants_map ? heat_map(first.width, first.height, difference.levels) : Image();
}

Image compare_eight_bits(const fs::path& a, const fs::path& b, bool wants_map, FileComparison& result) {
  const Image first = read_image(a);
  const Image second = read_image(b);
  result.problem = size_problem(a, first, b, second);
  if (!result.problem.empty()) return {};
  result.difference = measure_difference(first, second);
  return wants_map ? heat_map(first, second) : Image();
}

void compare_pair(const fs::path& a, const fs::path& b, const FileComparisonOptions& options, FileComparison& result) {
  if (is_exr(a) != is_exr(b))
    throw InputError(
        "of \"{}\" and \"{}\" only one is an EXR file; linear light can't be compared with a finished picture",
        a.string(), b.string());
  const Image map = (is_exr(a) ? compare_exrs : compare_eight_bits)(a, b, options.heat_maps.has_value(), result);
  if (!map.pixels.empty()) write_png(heat_map_path(*options.heat_maps, a), map.view(), Encoding::kSrgb);
}

std::set<std::string> names_to_compare(const fs::path& a, const fs::path& b) {
  std::set<std::string> names = picture_names(a);
  std::set<std::string> others = picture_names(b);
  const bool only_one_has_exr = std::ranges::any_of(names, is_exr) != std::ranges::any_of(others, is_exr);
  names.merge(others);
  if (names.empty()) throw InputError("neither \"{}\" nor \"{}\" holds a PNG or an EXR file", a.string(), b.string());
  // Such EXR files are no part of the sequence of PNG files beside them.
  if (only_one_has_exr && !std::ranges::all_of(names, is_exr)) std::erase_if(names, is_exr);
  return names;
}

std::vector<FileComparison> list_frames(const std::set<std::string>& names, const FileComparisonOptions& options) {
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
  std::vector<FileComparison> frames = list_frames(names_to_compare(a, b), options);
  if (options.heat_maps) {
    InputFiles inputs;
    for (const FileComparison& frame : frames) inputs.add(std::array{a / frame.name, b / frame.name});
    prepare_to_write(*options.heat_maps / "difference.png", {});
    for (const FileComparison& frame : frames)
      require_replaceable(heat_map_path(*options.heat_maps, frame.name), inputs);
  }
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
  if (are_folders) return compare_folders(a, b, options);
  if (options.heat_maps) prepare_to_write(heat_map_path(*options.heat_maps, a), InputFiles(std::array{a, b}));
  FileComparison result{a.filename(), {}, {}};
  compare_pair(a, b, options, result);
  return {result};
}

}  // namespace spindrift
