// Flattens a scene's layers into one self-contained TOML file.
#pragma once

#include <string>

#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Writes only what differs from the defaults. `scene` was built from the settings.
std::string scene_text(const Settings& settings, const SceneDescription& scene);

}  // namespace spindrift
