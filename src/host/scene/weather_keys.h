// From the keys of the weather to its tracks.
#pragma once

#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// The scene has its wave systems, and the first value of each key. Throws InputError.
void add_keyed_weather(const Settings& settings, SceneDescription& scene);

}  // namespace spindrift
