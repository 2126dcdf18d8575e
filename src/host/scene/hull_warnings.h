// Notices a mesh that was modelled in other units than metres, with its origin off its waterline, or facing aside.
#pragma once

#include <string>
#include <vector>

#include "host/scene/scene_objects.h"

namespace spindrift {

// Each warning has values to try. Its draft is judged once its size is likely.
void warn_about_hull(const SceneObject& object, bool has_bow, std::vector<std::string>& diagnostics);

}  // namespace spindrift
