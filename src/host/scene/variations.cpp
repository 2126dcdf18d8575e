#include "host/scene/variations.h"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/scene/build.h"
#include "host/scene/frame_list.h"
#include "host/scene/load.h"
#include "host/scene/object_keys.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

Variations::Variations(const std::string& name_or_file, const std::vector<Override>& overrides,
                       const std::filesystem::path& csv)
    : table_(csv), name_(apply_scene(name_or_file, settings_)) {
  settings_.note_file(csv);
  const int count = table_.row_count();
  apply_overrides({{fmt::format("output.frames='1-{}'", count), csv}}, settings_);
  apply_overrides(overrides, settings_);
  frames_ = parse_frame_list(settings_["output"].text("frames"));
  for (const int frame : frames_) {
    if (frame < 1 || frame > count)
      throw InputError("frame {} has no row in \"{}\", whose rows are frames 1 to {}", frame, csv.string(), count);
  }
  bounds_ = bounds_of(frames_);
  // Each row copies the settings, and a list of frames can be as long as the table.
  apply_overrides({{"output.frames=1"}}, settings_);
}

SceneDescription Variations::scene_of(int frame) const {
  const std::string location = table_.location_of(frame);
  std::vector<Override> layer{{fmt::format("output.frames={}", frame), location}};
  for (const auto& [key, cell] : table_.cells_of(frame)) layer.push_back({fmt::format("{}={}", key, cell), location});
  Settings settings = settings_;
  apply_overrides(layer, settings);
  const std::scoped_lock lock(mutex_);
  return build_scene(settings, name_, inputs_, bounds_);
}

std::vector<std::string> Variations::categories() const {
  std::vector<std::string> order;
  std::set<std::string> seen;
  for (int frame = 1; frame <= table_.row_count(); ++frame) {
    Settings settings = settings_;
    try {
      std::vector<Override> layer;
      for (const auto& [key, cell] : table_.cells_of(frame)) {
        if (key.starts_with("objects") || key == "unset") layer.push_back({fmt::format("{}={}", key, cell)});
      }
      apply_overrides(layer, settings);
    } catch (const InputError&) {
      continue;  // a bad row stops only a job that includes it
    }
    std::set<std::string> of_row;
    for (const auto& [name, object] : settings.named("objects")) of_row.insert(category_of(object));
    for (const std::string& category : of_row) {
      if (seen.insert(category).second) order.push_back(category);
    }
  }
  return order;
}

}  // namespace spindrift
