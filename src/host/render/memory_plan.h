// Fits a job to the memory there is, before any of it is taken.
#pragma once

#include <cstddef>

#include "host/frame/pass.h"
#include "host/render/backend.h"
#include "host/scene/scene.h"
#include "host/world/world.h"

namespace spindrift {

struct Concurrency {
  int renderers;
  int pictures;  // being drawn or encoded
};

// Throws InputError with the size needed and what to lower. It is quick, and leaves out the mesh.
void require_memory_for(const SceneDescription& scene, const Backend& backend, const RenderOptions& options);

// Makes the world, if it passes that check.
World make_world_that_fits(SceneDescription scene, const Backend& backend, const RenderOptions& options = {});

// The same, for a Prober and no pictures.
World make_world_to_probe(SceneDescription scene, const Backend& backend);

// Quick, and with no mesh: for telling which of many scenes needs the most.
std::size_t least_memory(const SceneDescription& scene, const RenderOptions& options);

// What one renderer takes of its device's memory, by the stages' own accounts.
std::size_t renderer_memory(const World& world, const RenderOptions& options, bool is_gpu);

struct JobCost {
  std::size_t triangles;                       // in a frame
  std::size_t memory_bytes, gpu_memory_bytes;  // with as many frames at once as are useful
  std::size_t disk_bytes;
};

// Quick, even for a job that would not fit.
JobCost estimate_cost(const SceneDescription& scene, const Backend& backend);

// As many frames at once as are useful and fit. Throws InputError if not even one does.
Concurrency plan_concurrency(const World& world, const Backend& backend, const RenderOptions& options,
                             std::size_t frame_count);

}  // namespace spindrift
