// From [sun], [moon] and [lights.NAME] to a scene's sources of light.
#pragma once

#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// The scene has its sky and its objects. Throws InputError.
void add_lights(const Settings& settings, SceneDescription& scene);

}  // namespace spindrift
