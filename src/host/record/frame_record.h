// What is recorded of a frame beside its pixels: its camera and its sea.
#pragma once

#include "host/frame/pass_report.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/sea/sea_state.h"
#include "host/world/world.h"

namespace spindrift {

Json to_json(const WaveState& waves);
Json to_json(const SeaState& state, const SceneDescription& scene);

Json frame_metadata(const World& world, const SeaState& state, const Instant& instant, const PassReport& report);

}  // namespace spindrift
