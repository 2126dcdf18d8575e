// From [objects.NAME] and [ripples.NAME] to a scene's objects and ripples.
#pragma once

#include <string>

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Throws InputError.
void add_objects_and_ripples(const Settings& settings, InputCache& files, SceneDescription& scene);

// Its class in labels.
std::string category_of(const Section& object);

}  // namespace spindrift
