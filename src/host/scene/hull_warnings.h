// Notices a mesh that was modelled in other units than metres, or with its origin away from its waterline.
#pragma once

#include <optional>
#include <string>

#include "host/scene/scene_objects.h"

namespace spindrift {

// A warning with values to try. Its draft is judged once its size is likely.
std::optional<std::string> doubt_about_size_or_draft(const SceneObject& object);

}  // namespace spindrift
