// Fits a job to the memory there is, before any of it is taken.
#pragma once

#include <cstddef>
#include <optional>

#include "host/frame/pass.h"
#include "host/frame/stage.h"
#include "host/render/backend.h"
#include "host/scene/scene.h"
#include "host/world/ocean.h"
#include "host/world/world.h"

namespace spindrift {

struct Concurrency {
  int renderers;
  int pictures;  // being drawn or encoded
};

// Throws InputError with the size needed and what to lower. It is quick, and leaves out the mesh.
void require_memory_for(const SceneDescription& scene, const Backend& backend, const RenderOptions& options);

// Makes the world, if it passes that check and its camera stays out of the ground.
World make_world_to_render(SceneDescription scene, const Backend& backend, const RenderOptions& options = {});

// For a Prober and no pictures. `for_points` is what the points and their samples will take.
World make_world_to_probe(SceneDescription scene, const Backend& backend, const MemoryNeed& for_points);

// Quick, for telling whether one scene needs more than another.
std::size_t least_memory(const SceneDescription& scene, const RenderOptions& options, std::size_t patch_count = 0);

// The same with the mesh, for the rows of a table. It takes the waves and the seabed of the first scene for all.
class MemoryRanking {
 public:
  // Throws InputError if the mesh is past its limit.
  std::size_t bytes_for(const SceneDescription& scene, const RenderOptions& options);

 private:
  std::optional<Ocean> ocean_;
};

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
