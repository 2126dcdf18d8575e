#include "host/stages/data_stage.h"

#include <cstddef>

#include "host/frame/camera.h"
#include "host/frame/camera_mount.h"
#include "host/frame/frame_state.h"
#include "host/frame/pass.h"
#include "host/frame/rectangles.h"
#include "host/frame/stage.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/simulation/ocean_simulation.h"
#include "host/stages/object_stage.h"
#include "host/world/world.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/data_passes.h"
#include "kernels/shading/diagnostic_views.h"
#include "kernels/shading/edge_foam.h"

namespace spindrift {

MemoryNeed DataStage::memory_needed(const MemoryQuery& job) {
  const SceneDescription& scene = job.scene;
  const std::size_t points =
      job.pass.has_data() && !scene.objects.empty() ? job.drawn_pixels() * sizeof(Quad<float>) : 0;
  const std::size_t waves = job.pass.layout.has(Aov::kMotion)
                                ? OceanSimulation::bytes_needed(scene, scene.sea.resolution, job.cascade_count)
                                : 0;
  return {points + waves, waves > points ? kLowerResolution : kLowerPictureSize};
}

void DataStage::look_ahead(const FrameState& frame, RecordDataPasses& kernel) {
  const World& world = frame.world;
  const Vec2d& anchor = frame.camera.anchor;
  Pass next = frame.region;
  next.face = frame.camera.face;
  next.instant = world.scene.instant(frame.instant.frame + 1);
  // As the frame's own waves have them, so that the two are filtered alike and a still sea does not seem to move.
  if (!next_ocean_) next_ocean_.emplace(device_, ocean_).waves.add_detail_maps();
  if (next_ocean_->waves.time() != next.instant.time) next_ocean_->go_to(next.instant.time);
  kernel.next_waves = next_ocean_->field_around(anchor, next.instant.time);
  const Camera camera = place_camera(world.scene, ocean_, next, mount_camera(world, next, frame.surface_query));
  const Vec2f moved = convert<float>(camera.anchor - anchor);
  kernel.next_view = camera.view;
  kernel.next_lens =
      optics_of(next.camera_in(world.scene), world.scene.output, next.instant).model(world.scene.output.window());
  kernel.next_view.eye = camera.view.eye + Vec3f{moved.x, 0, moved.y};
  next_poses_.send(pose_records(world, frame.surface_query, next.instant, anchor, kernel.next_view.eye));
  kernel.next_poses = next_poses_.data();
}

void DataStage::run(FrameState& frame) {
  const PixelRect cell = frame.cell();
  if (!frame.goals.data || is_empty(cell)) return;
  if (!frame.world.scene.objects.empty()) {
    object_points_.resize(frame.visibility->size());
    device_.run(MarkObjects{frame.sea, frame.objects_for_data, frame.visibility->data(), object_points_.data()});
    frame.sea.object_points = object_points_.data();
  }
  const Pass& region = frame.region;
  const FoamCover foam{frame.instances, static_cast<float>(frame.world.ocean.sea->height_deviation)};
  if (region.mode != ViewMode::kBeauty) {
    // The significant height: four deviations.
    const float height_range = max(4 * static_cast<float>(frame.world.ocean.sea->height_deviation), 1e-3f);
    device_.run(ShadeDiagnosticView{frame.sea, foam, frame.camera.face_map(), cell, region.mode, frame.patches,
                                    frame.bin_starts, height_range, frame.part_of(frame.image, cell)});
  } else if ((region.layout.passes & kDataPasses) != 0) {
    RecordDataPasses kernel{frame.sea, foam, frame.camera.face_map(), cell,    convert<float>(frame.camera.anchor), {},
                            {},        {},   frame.instances.poses,   nullptr, frame.part_of(frame.image, cell)};
    if (region.layout.has(Aov::kMotion)) look_ahead(frame, kernel);
    device_.run(kernel);
  }
}

}  // namespace spindrift
