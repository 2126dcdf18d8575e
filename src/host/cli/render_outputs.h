// The files that a command line asks `render` for.
#pragma once

#include <vector>

#include "host/batch/render_job.h"
#include "host/cli/command.h"
#include "host/scene/scene.h"

namespace spindrift {

// `frames` are the whole job's. Throws InputError.
RenderJob::Outputs render_outputs(const Invocation& invocation, const SceneDescription& scene,
                                  const std::vector<int>& frames);

}  // namespace spindrift
