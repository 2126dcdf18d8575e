// From [objects.NAME] and [ripples.NAME] to a scene's objects and ripples.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Throws InputError.
void add_objects_and_ripples(const Settings& settings, InputCache& files, SceneDescription& scene);

// Its class in labels.
std::string category_of(const Section& object);

// The index of the object that a key names. `other` is what else the key may be, and `names` are words to suggest.
int named_object(const Section& keys, std::string_view key, std::string_view other, std::vector<std::string> names,
                 const SceneDescription& scene);

}  // namespace spindrift
