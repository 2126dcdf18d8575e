// From the tables under [waves] to wave systems, with the buoy records that they name.
#pragma once

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// Fills the scene's waves, and adds to its diagnostics and its fingerprint. Throws InputError.
void add_wave_systems(const Settings& settings, InputCache& files, SceneDescription& scene);

// Whether the scene names no waves that could make a sea, and so gets `waves.local`.
bool has_default_waves(const Settings& settings);

}  // namespace spindrift
