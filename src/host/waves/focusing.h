// Finds the weights that bring the surface to each hero wave's crest, whatever the sea beneath is doing then.
#pragma once

#include "host/coast/coast.h"
#include "host/scene/scene.h"
#include "host/waves/focused_waves.h"
#include "host/waves/wave_simulation.h"

namespace spindrift {

// Throws InputError for a wave that its sea or its depth can't bear. `coast` may be null.
void check_focused_waves(const SceneDescription& scene, const Coast* coast);

// `beneath` is the scene's sea, with no hero waves. They have been checked.
FocusedWaves focus_waves(const SceneDescription& scene, const WaveSimulation::Inputs& beneath);

}  // namespace spindrift
