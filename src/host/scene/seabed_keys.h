// From the keys of [seabed], and the images that they name, to its settings.
#pragma once

#include <string>

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Does nothing if the scene has no seabed. Adds to its diagnostics and its fingerprint, and a flat bed sets the sea's
// depth. Throws InputError.
void add_seabed(const Settings& settings, InputCache& files, SceneDescription& scene);

// Of "depth", "file", "beach" and "island", the one that the latest layer set.
std::string seabed_shape(const Settings& settings);

}  // namespace spindrift
