// From the keys of [camera], and any .chan file that they name, to a camera's settings.
#pragma once

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Fills the scene's camera, and adds to its diagnostics and its fingerprint. Throws InputError.
void add_camera(const Settings& settings, InputCache& files, SceneDescription& scene);

}  // namespace spindrift
