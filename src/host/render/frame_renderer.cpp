#include "host/render/frame_renderer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/camera_clearance.h"
#include "host/frame/object_labels.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/memory_plan.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "spindrift/errors.h"

namespace spindrift {

void FrameRenderer::load(SceneDescription scene, bool is_for_one_instant) {
  // Memory that this renderer holds already no longer counts as free, so only a larger need is checked.
  const std::size_t bytes = least_memory(scene, options_);
  if (bytes > checked_bytes_) require_memory_for(scene, backend_, options_);
  auto world = std::make_unique<const World>(std::move(scene), world_.get());
  // One that rides the waves is checked frame by frame, or each new scene would wait for all its frames' waves.
  if (!is_for_one_instant && !camera_rides_waves(world->scene)) require_camera_above_ground(*world);
  // The mesh can only be counted in a world. Triangles that are made smaller make it grow too.
  if (bytes > checked_bytes_ || world->scene.render.triangle_size < world_->scene.render.triangle_size)
    plan_concurrency(*world, backend_, options_, 1);
  checked_bytes_ = std::max(checked_bytes_, bytes);

  std::unique_ptr<OnDevice> held = std::move(on_device_);  // dropped if it fails
  if (held) held->renderer.load(*world);
  world_ = std::move(world);
  on_device_ = std::move(held);
}

template <class Work>
auto FrameRenderer::on_device(const Work& work) try {
  if (!on_device_) on_device_ = std::make_unique<OnDevice>(*world_, backend_.open());
  return work(*on_device_);
} catch (const Cancelled&) {
  throw;
} catch (const std::exception&) {
  on_device_.reset();  // while the memory that its device may be writing to still lives
  throw;
}

PassReport FrameRenderer::render(const Instant& instant, const RenderOptions& options, const CancelToken& is_cancelled,
                                 const BandSink& sink) {
  const SceneDescription& scene = world_->scene;
  require_camera_above_ground(*world_, {&instant, 1});
  if (options != options_) {
    const std::size_t bytes = least_memory(scene, options);
    if (bytes > checked_bytes_) require_memory_for(scene, backend_, options);
    checked_bytes_ = std::max(checked_bytes_, bytes);
    options_ = options;
  }
  return on_device([&](OnDevice& held) {
    PassReport report{};
    ObjectLabels labels;
    for (Pass& band : bands_of(scene, 1, options)) {
      band.instant = instant;
      band.target = Memory::kDevice;
      band.is_cancelled = is_cancelled;
      report = held.renderer.render(band, nullptr);
      sink(held.renderer.device(), band, report.device_pixels);
      held.renderer.device().wait();
      labels.append(report.labels);
    }
    report.labels = std::move(labels);
    return report;
  });
}

RenderedFrame FrameRenderer::render(int frame, ViewMode mode, const CancelToken& is_cancelled) {
  const SceneDescription& scene = world_->scene;
  const Extent canvas = scene.output.canvas();
  Image picture(canvas.width, canvas.height, whole_frame(scene, frame, mode).layout.pixel_bytes());
  const auto download = [&](Device& device, const Pass& band, const std::uint8_t* pixels) {
    device.download(row_of(picture.pixels.data(), band.rect.y, picture.width * picture.channels), pixels, band.bytes());
  };
  const Viewpoint viewpoint = render(scene.instant(frame), {.mode = mode}, is_cancelled, download).viewpoint;
  if (scene.output.overscan > 0) picture = picture.view().cropped(scene.output.window());
  return {std::move(picture), viewpoint};
}

std::vector<WaterSample> FrameRenderer::probe(double time, std::span<const Vec2d> points, bool wants_velocity) {
  return on_device([&](OnDevice& held) { return held.prober.sample(*world_, time, points, wants_velocity); });
}

}  // namespace spindrift
