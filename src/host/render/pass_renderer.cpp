#include "host/render/pass_renderer.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/frame/camera.h"
#include "host/frame/camera_mount.h"
#include "host/frame/checkpoint.h"
#include "host/frame/frame_state.h"
#include "host/frame/kinematics.h"
#include "host/frame/lens_faces.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/frame/rectangles.h"
#include "host/render/stage_list.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/stages/png_encoder.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "spindrift/errors.h"

namespace spindrift {
namespace {

// Vogel's spiral, in an order that does not follow the shutter's. The last sample is the most central, since its depths
// guide the blur that stands for each sample's own share of the aperture.
void place_on_lens(Pass& one, int sample) {
  constexpr int kLeastSamples = 8;  // fewer would be off centre; taste
  constexpr double kGoldenAngle = 137.50776405;
  if (one.samples < kLeastSamples) return;
  auto stride = static_cast<int>((std::numbers::sqrt2 - 1) * one.samples);
  while (std::gcd(stride, one.samples) != 1) ++stride;
  const int place = (one.samples - 1 - sample) * stride % one.samples;
  one.lens_radius = 1 / std::sqrt(one.samples);
  one.lens_point =
      toward_bearing(place * kGoldenAngle) * (std::sqrt((place + 0.5) * (1 - 1.0 / one.samples)) * one.lens_radius);
}

// Samples are stratified over the shutter, and spread over the pixel by the R2 sequence (Roberts 2018).
Pass sample_of(const SceneDescription& scene, const Pass& region, int sample) {
  constexpr Vec2d kR2Steps{0.7548776662, 0.5698402910};
  Pass one = region;
  one.rect = region.rect_to_draw(scene);
  if (region.samples == 1) return one;
  const double place = sample - 0.5 * (region.samples - 1);
  one.instant = scene.instant(region.instant.frame + scene.render.shutter * place / region.samples);
  one.jitter = {std::remainder(place * kR2Steps.x, 1.0), std::remainder(place * kR2Steps.y, 1.0)};
  place_on_lens(one, sample);
  return one;
}

}  // namespace

// One call of `render`.
class PassRenderer::Drawing {
 public:
  // NOLINTNEXTLINE(readability-non-const-parameter): the stages write it
  Drawing(PassRenderer& renderer, const Pass& pass, std::uint8_t* result, const Inspector& inspector)
      : renderer_(renderer), world_(*renderer.world_), pass_(pass), result_(result), inspector_(inspector) {}

  PassReport draw_pass() {
    const SceneDescription& scene = world_.scene;
    const std::vector<Pass> regions = pass_.regions();
    const bool is_beauty = pass_.mode == ViewMode::kBeauty;
    const bool has_bloom = is_beauty && scene.render.bloom > 0;
    const Extent canvas = scene.output.canvas();
    const bool is_whole = regions[0].rect.width == canvas.width && regions[0].rect.height == canvas.height;
    if (has_bloom && is_whole) renderer_.held_bloom_.reset();
    if (has_bloom && !is_whole) find_bloom();

    for (const Pass& region : regions) {
      // Data can't be averaged, so it is taken at each pixel's centre, at the frame's own time.
      if (region.has_data() && region.samples > 1) {
        Pass centre = region;
        centre.samples = 1;
        draw_region(centre, {.data = true});
      }
      draw_region(region, {.radiance = is_beauty,
                           .data = region.has_data() && region.samples == 1,
                           .gathers_bloom = has_bloom && is_whole,
                           .spreads_bloom = has_bloom && is_whole,
                           .resolves = is_beauty,
                           .completes = &region == &regions.back()});
    }
    report_.viewpoint = viewpoint_of(scene, pass_, mount_camera(world_, pass_, renderer_.surface_query_));
    report_.poses = renderer_.surface_query_.poses(pass_.instant);
    if (pass_.wants_kinematics) report_.kinematics = kinematics_at(world_, pass_, renderer_.surface_query_);
    return std::move(report_);
  }

 private:
  // Light from any pixel reaches every other, so a picture in regions is drawn twice.
  void find_bloom() {
    const BloomKey key{pass_.instant.frame, pass_.camera};
    if (renderer_.held_bloom_ == key) return;
    renderer_.held_bloom_.reset();
    Pass whole = pass_;
    whole.rect = all_of(world_.scene.output.canvas());
    const std::vector<Pass> regions = whole.regions();
    for (const Pass& region : regions)
      draw_region(region, {.radiance = true, .gathers_bloom = true, .spreads_bloom = &region == &regions.back()});
    renderer_.held_bloom_ = key;
  }

  void draw_region(const Pass& region, const Goals& goals) {
    const std::vector<Pass> views = views_of(world_.scene, region);
    for (const Pass& view : views) draw_view(region, view, &view == &views.back() ? goals : goals.unfinished());
  }

  void draw_view(const Pass& region, const Pass& view, const Goals& goals) {
    const long triangles_before = report_.triangles;
    for (int sample = 0; sample < region.samples;) {
      if (draw_sample(region, view, goals, sample++)) continue;
      // The film holds the spoilt sample too, so all begin again.
      sample = 0;
      report_.triangles = triangles_before;
    }
  }

  // An answer may wait for the device, so all that the stages will ask is asked before they begin.
  void ask_about_water(Pass sample, const Goals& goals) {
    SurfaceQuery& surface = renderer_.surface_query_;
    surface.poses(sample.instant);
    if (!goals.data || !sample.layout.has(Aov::kMotion)) return;
    sample.instant = world_.scene.instant(sample.instant.frame + 1);
    surface.poses(sample.instant);
    mount_camera(world_, sample, surface);
  }

  // Returns false if a list overflowed.
  bool draw_sample(const Pass& region, const Pass& view, const Goals& goals, int sample) {
    Device& device = renderer_.device();
    SurfaceQuery& surface = renderer_.surface_query_;
    const Pass one = sample_of(world_.scene, view, sample);
    ask_about_water(one, goals);
    const World& world = renderer_.world_at(one.instant.time);
    FrameState frame{.world = world,
                     .surface_query = surface,
                     .inspector = inspector_,
                     .pass = pass_,
                     .region = region,
                     .goals = goals,
                     .sample = sample,
                     .instant = one.instant,
                     .is_new_instant = std::exchange(held_frame_, one.instant.frame) != one.instant.frame,
                     .camera = place_camera(world.scene, world.ocean, one, mount_camera(world, one, surface)),
                     .result = result_,
                     .report = report_};

    const std::span<const StageType> types = stage_types();
    for (std::size_t i = 0; i < types.size(); ++i) {
      frame.throw_if_cancelled();
      if (i == 0 || types[i].name != types[i - 1].name) device.begin_stage(types[i].name);
      renderer_.stages_[i]->run(frame);
    }
    for (const auto& [name, milliseconds] : device.wait()) report_.times[name] += milliseconds;

    bool has_overflowed = false;
    for (const auto& stage : renderer_.stages_) has_overflowed = stage->grow_lists_that_overflowed() || has_overflowed;
    if (has_overflowed) return false;
    for (const auto& stage : renderer_.stages_) stage->collect(frame);
    return true;
  }

  PassRenderer& renderer_;
  const World& world_;
  const Pass& pass_;
  std::uint8_t* result_;
  const Inspector& inspector_;
  std::optional<double> held_frame_;  // of the waves, the foam and the clouds
  PassReport report_{};
};

std::size_t most_result_bytes(const Pass& pass) {
  return pass.is_compressed ? PngEncoder::most_bytes({pass.rect.width, pass.rect.height}, pass.layout.pixel_bytes())
                            : pass.bytes();
}

PassRenderer::PassRenderer(const World& world, std::shared_ptr<Device> device, std::shared_ptr<Device> for_queries)
    : device_(std::move(device)),
      surface_query_(world, for_queries ? std::move(for_queries) : device_),
      stages_(stage_types().size()) {
  load(world);
}

void PassRenderer::load(const World& world) {
  world_ = &world;
  held_bloom_.reset();
  present_.reset();
  surface_query_.load(world);
  for (std::size_t i = 0; i < stages_.size(); ++i) stage_types()[i].prepare(stages_[i], *device_, world);
}

const World& PassRenderer::world_at(double time) {
  if (!world_->scene.has_keyed_weather()) return *world_;
  if (!present_ || present_time_ != time) present_ = std::make_unique<const World>(*world_, time, present_.get());
  present_time_ = time;
  return *present_;
}

PassReport PassRenderer::render(const Pass& pass, std::uint8_t* result, const Inspector& inspector) try {
  return Drawing(*this, pass, result, inspector).draw_pass();
} catch (const Cancelled&) {
  device_->wait();  // queued work still uses the staging buffers, and perhaps `result`
  throw;
} catch (const SceneError&) {
  device_->wait();
  throw;
}

}  // namespace spindrift
