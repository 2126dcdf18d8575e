// From a scene's name or file, and the command line's overrides, to a validated scene.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/scene/scene.h"

namespace spindrift {

struct Override {
  std::string assignment;        // KEY=VALUE, where VALUE is TOML or a bare word
  std::string option = "--set";  // named in messages
  bool resizes = false;          // as --size does; see Settings::own_size
};

// All of these throw InputError.

SceneDescription load_scene(const std::string& name_or_file, const std::vector<Override>& overrides = {});

// The steps of `load_scene`. The first returns the scene's name.
class Settings;
std::string apply_scene(const std::string& name_or_file, Settings& settings);
// The paths in it start from the current folder.
void apply_scene_text(std::string_view text, Settings& settings);
void apply_overrides(const std::vector<Override>& layer, Settings& settings);

}  // namespace spindrift
