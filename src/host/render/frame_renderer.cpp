#include "host/render/frame_renderer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "host/frame/camera_clearance.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/memory_plan.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "spindrift/errors.h"

namespace spindrift {

void FrameRenderer::load(SceneDescription scene) {
  // Memory that this renderer holds already no longer counts as free, so only a larger need is checked.
  const std::size_t bytes = least_memory(scene, {});
  if (bytes > checked_bytes_) require_memory_for(scene, backend_, {});
  auto world = std::make_unique<const World>(std::move(scene), world_.get());
  // One that rides the waves is checked frame by frame, or each new scene would wait for all its frames' waves.
  if (!camera_rides_waves(world->scene)) require_camera_above_ground(*world, world->scene.output.frames);
  // The mesh can only be counted in a world. Triangles that are made smaller make it grow too.
  if (bytes > checked_bytes_ || world->scene.render.triangle_size < world_->scene.render.triangle_size)
    plan_concurrency(*world, backend_, {}, 1);
  checked_bytes_ = std::max(checked_bytes_, bytes);

  std::unique_ptr<PassRenderer> renderer = std::move(renderer_);  // dropped if it fails
  if (renderer) renderer->load(*world);
  world_ = std::move(world);
  renderer_ = std::move(renderer);
}

RenderedFrame FrameRenderer::render(int frame, ViewMode mode, const CancelToken& is_cancelled) {
  const SceneDescription& scene = world_->scene;
  require_camera_above_ground(*world_, {&frame, 1});
  std::vector<Pass> bands = bands_of(scene, frame, {.mode = mode});
  RenderedFrame result{Image(scene.output.width, scene.output.height, bands[0].layout.pixel_bytes()), {}};
  Image& picture = result.picture;
  try {
    if (!renderer_) renderer_ = std::make_unique<PassRenderer>(*world_, backend_.open());
    for (Pass& band : bands) {
      band.is_cancelled = is_cancelled;
      std::uint8_t* rows = row_of(picture.pixels.data(), band.rect.y, picture.width * picture.channels);
      result.viewpoint = renderer_->render(band, rows).viewpoint;
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception&) {
    renderer_.reset();  // while the picture that its device may be writing to still lives
    throw;
  }
  return result;
}

}  // namespace spindrift
