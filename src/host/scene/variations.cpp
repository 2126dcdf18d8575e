#include "host/scene/variations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/text_table.h"
#include "host/scene/build.h"
#include "host/scene/frame_list.h"
#include "host/scene/keys.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

Variations::Variations(const std::string& name_or_file, const std::vector<Override>& overrides,
                       const std::filesystem::path& csv)
    : file_(csv), rows_(read_csv(csv)), name_(apply_scene(name_or_file, settings_)) {
  // Spreadsheets save trailing empty rows.
  while (!rows_.empty() && std::ranges::all_of(rows_.back().cells, &std::string::empty)) rows_.pop_back();
  if (rows_.size() < 2) throw InputError("\"{}\" needs a header of scene keys, and a row for each frame", file_);
  check_header();
  const int count = static_cast<int>(rows_.size()) - 1;
  apply_overrides({{fmt::format("output.frames='1-{}'", count), file_}}, settings_);
  apply_overrides(overrides, settings_);
  frames_ = parse_frame_list(settings_["output"].text("frames"));
  for (const int frame : frames_) {
    if (frame < 1 || frame > count)
      throw InputError("frame {} has no row in \"{}\", whose rows are frames 1 to {}", frame, file_, count);
  }
}

void Variations::check_header() const {
  const std::string location = row_location(rows_.front());
  std::set<std::string> seen;
  for (const std::string& key : rows_.front().cells) {
    if (key.empty()) continue;
    if (key.find_first_of(";\t") != std::string::npos)
      throw InputError("{}: cells are split by semicolons or tabs; save with commas, and with points in numbers",
                       location);
    if (key.find_first_of("=#[ ") != std::string::npos || std::isalpha(static_cast<unsigned char>(key.front())) == 0)
      throw InputError("{}: the first row must hold scene keys, such as wind.speed, not \"{:.60}\"", location, key);
    if (!seen.insert(key).second) throw InputError("{}: there are two columns of {:.60}", location, key);
    for (const KeySpec& spec : scene_keys()) {
      if (!spec.affects_pixels && key == fmt::format("{}.{}", spec.table, spec.name))
        throw InputError("{}: {} is the same for a whole job, so it can't be a column", location, key);
    }
  }
}

std::vector<std::pair<std::string, std::string>> Variations::cells_of(int frame) const {
  const std::vector<std::string>& keys = rows_.front().cells;
  const TextRow& row = rows_[frame];
  if (row.cells.size() != keys.size()) {
    throw InputError("{}: the row has {} cells, and the header {}; a cell that holds commas needs quotes",
                     row_location(row), row.cells.size(), keys.size());
  }
  std::vector<std::pair<std::string, std::string>> cells;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (row.cells[i].empty()) continue;
    if (keys[i].empty())
      throw InputError("{}: column {} has a value, but no key in the header", row_location(row), i + 1);
    cells.emplace_back(keys[i], row.cells[i]);
  }
  return cells;
}

SceneDescription Variations::scene_of(int frame) const {
  const std::string location = row_location(rows_[frame]);
  std::vector<Override> layer{{fmt::format("output.frames={}", frame), location}};
  for (const auto& [key, cell] : cells_of(frame))
    layer.push_back({key + "=" + (cell == "TRUE" ? "true" : cell == "FALSE" ? "false" : cell), location});
  Settings settings = settings_;
  apply_overrides(layer, settings);
  const std::scoped_lock lock(mutex_);
  return build_scene(settings, name_, inputs_);
}

}  // namespace spindrift
