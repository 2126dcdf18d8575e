// From the keys of [camera] to its projection, its calibration and its focus.
#pragma once

#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// The scene has its output, its objects and its camera's pose. Throws InputError.
void set_lens(const Settings& settings, SceneDescription& scene);

// Once the camera is complete. It adds warnings, and throws InputError.
void check_lens(const Section& keys, SceneDescription& scene);

}  // namespace spindrift
