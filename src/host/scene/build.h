// Builds a scene from validated keys, with the checks that span several keys.
#pragma once

#include <optional>
#include <string>

#include "host/io/input_cache.h"
#include "host/scene/frame_list.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"

namespace spindrift {

// All throw InputError. `job` is given for a scene that makes only a part of a job's frames.
SceneDescription build_scene(const Settings& settings, std::string name, InputCache& files,
                             const std::optional<FrameBounds>& job = {});
void require_time_in_range(const SceneDescription& scene, int frame);
// The instant of a scene time, which is a frame's own if it is as near to that as rounding allows.
Instant instant_at_time(const SceneDescription& scene, double time);

}  // namespace spindrift
