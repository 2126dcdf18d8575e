// Flattens a scene's layers into one self-contained TOML file.
#pragma once

#include <string>

#include "host/scene/settings.h"

namespace spindrift {

// Writes only what differs from the defaults. The settings must form a valid scene.
std::string scene_text(const Settings& settings);

}  // namespace spindrift
