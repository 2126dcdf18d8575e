// Keys that are valid, but can have no effect in the scene that sets them.
#pragma once

#include "host/scene/frame_list.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Adds a warning for each to the scene's diagnostics.
void warn_of_idle_keys(const Settings& settings, const FrameBounds& job, SceneDescription& scene);

}  // namespace spindrift
