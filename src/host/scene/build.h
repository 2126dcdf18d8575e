// Builds a scene from validated keys, with the checks that span several keys.
#pragma once

#include <optional>
#include <string>

#include "host/io/input_cache.h"
#include "host/scene/frame_list.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Both throw InputError. `job` is given for a scene that makes only a part of a job's frames.
SceneDescription build_scene(const Settings& settings, std::string name, InputCache& files,
                             const std::optional<FrameBounds>& job = {});
void require_time_in_range(const SceneDescription& scene, int frame);

}  // namespace spindrift
