// Builds a scene from validated keys, with the checks that span several keys.
#pragma once

#include <string>

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Both throw InputError.
SceneDescription build_scene(const Settings& settings, std::string name, InputCache& files);
void require_time_in_range(const SceneDescription& scene, int frame);

}  // namespace spindrift
