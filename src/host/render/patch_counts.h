// The size of a job's mesh, before anything is drawn.
#pragma once

#include <cstddef>

#include "host/frame/pass.h"
#include "host/scene/scene.h"
#include "host/world/ocean.h"

namespace spindrift {

struct PatchCounts {
  std::size_t in_a_view = 0, in_a_frame = 0;
};

// The mesh changes with the camera, so this is the most of a few frames across the job.
PatchCounts count_patches(const SceneDescription& scene, const Ocean& ocean, const RenderOptions& options);

// Quick to make. Shorter waves hardly change how far the water reaches, and so the mesh.
Ocean ocean_for_mesh(const SceneDescription& scene);

}  // namespace spindrift
