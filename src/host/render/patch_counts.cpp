#include "host/render/patch_counts.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/lens_faces.h"
#include "host/frame/pass.h"
#include "host/frame/patches.h"
#include "host/objects/wakes.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/world/ocean.h"
#include "kernels/surface/patch.h"

namespace spindrift {

PatchCounts count_patches(const SceneDescription& scene, const Ocean& ocean, const RenderOptions& options) {
  const std::vector<int>& frames = scene.output.frames;
  const std::size_t looks = std::min<std::size_t>(frames.size(), 5);
  std::vector<Patch> patches;
  PatchCounts most;
  for (std::size_t look = 0; look < looks; ++look) {
    std::size_t total = 0;
    for (const Pass& band :
         bands_of(scene, frames[(frames.size() - 1) * look / std::max<std::size_t>(looks - 1, 1)], options)) {
      for (const Pass& region : band.regions()) {
        for (const Pass& view : views_of(scene, region)) {
          select_patches(PatchQuery(place_camera(scene, ocean, view, {.level = WaterLevel{}})), ocean.coast.get(),
                         patches);
          most.in_a_view = std::max(most.in_a_view, patches.size());
          total += patches.size();
        }
      }
    }
    most.in_a_frame = std::max(most.in_a_frame, total);
  }
  return most;
}

Ocean ocean_for_mesh(const SceneDescription& scene) {
  return make_coarse_ocean(scene, SurfaceQuery::kResolution, std::make_shared<Wakes>(scene));
}

}  // namespace spindrift
