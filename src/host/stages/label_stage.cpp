#include "host/stages/label_stage.h"

#include <bit>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <vector>

#include "host/base/rotations.h"
#include "host/frame/frame_state.h"
#include "host/frame/object_labels.h"
#include "host/frame/pass.h"
#include "host/frame/stage.h"
#include "host/io/model.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/stages/object_stage.h"
#include "kernels/device/buffer.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/sight_rays.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

bool has_labels(const SceneDescription& scene, const Pass& pass) { return pass.wants_labels && !scene.objects.empty(); }

// See SightGrid.
Quad<float> calm_waterplane(const SceneObject& object, const Instant& instant) {
  const RestPose rest = object.rest_pose(instant);
  const ObjectPose calm = object.floats ? pose_in_water(object, rest, {}) : fixed_pose(object, rest);
  const Vec3f up = convert<float>(rotated(calm.rotation.inverse(), {0, 1, 0}) * calm.scale);
  return {up.x, up.y, up.z, static_cast<float>(calm.origin.y)};
}

// Of a mesh's bounding box: x and y in pixels, and z in metres of depth.
struct ScreenBounds {
  Vec3f least = grey(INFINITY), most = grey(-INFINITY);
};

ScreenBounds screen_bounds(const Model& model, const Pose<float>& pose, const View& view) {
  ScreenBounds bounds;
  for (const Vec3f& corner : box_corners(model, pose)) {
    const Vec3f seen = view.to_view(corner - view.eye);
    const Vec2f pixel = view.pixel_of(seen);
    bounds = {component_min(bounds.least, {pixel.x, pixel.y, seen.z}),
              component_max(bounds.most, {pixel.x, pixel.y, seen.z})};
  }
  // A box that passes the near plane may reach anywhere.
  if (bounds.least.z < view.projection.near)
    return {{-INFINITY, -INFINITY, view.projection.near}, {INFINITY, INFINITY, bounds.most.z}};
  return bounds;
}

PixelRect overlap(const PixelRect& a, const PixelRect& b) {
  const int x = max(a.x, b.x);
  const int y = max(a.y, b.y);
  return {x, y, max(min(a.x + a.width, b.x + b.width) - x, 0), max(min(a.y + a.height, b.y + b.height) - y, 0)};
}

}  // namespace

MemoryNeed LabelStage::memory_needed(const MemoryQuery& job) {
  if (!has_labels(job.scene, job.pass)) return {};
  const std::size_t rays = job.scene.objects.size() * sizeof(int) << 2 * kMostSightRaysLog2;
  // On the CPU, the copies that the host reads come from the same memory.
  const std::size_t copies =
      job.is_gpu ? 0 : rays + job.drawn_pixels() * sizeof(int) + job.pass.bytes_in({PixelFormat::kRgba});
  return {with_room_to_grow(rays + copies), kLowerPictureSize};
}

float LabelStage::plan_grids(const FrameState& frame) {
  constexpr float kRaysPerPixel = 2;  // along a side; taste
  constexpr int kFewestRaysLog2 = 4;
  constexpr float kInset = 0.01f;              // pixels, which keeps the outermost rays within the picture
  constexpr float kOpaqueOpticalDepth = 4.6f;  // which leaves 1% of any contrast; taste
  const SceneDescription& scene = frame.world.scene;
  const View& view = frame.camera.view;
  const bool has_air = scene.render.shading == ShadingModel::kPhysical && view.projection.is_perspective();
  const float extinction = has_air ? frame.lighting.sky.air_extinction.y : 0;
  const Vec2f size = convert<float>(Vec2{scene.output.width, scene.output.height});
  const std::vector<Quad<float>> poses =
      pose_records(frame.world, frame.surface_query, frame.instant, frame.camera.anchor, view.eye);
  grids_.clear();
  bounds_.clear();
  float start_depth = INFINITY;
  int ray_count = 0;
  for (int i = 0; i < std::ssize(scene.objects); ++i) {
    const auto [least, most] = screen_bounds(*scene.objects[i].model, pose_of(poses.data(), i), view);
    const Vec2f corner{max(least.x, kInset), max(least.y, kInset)};
    const Vec2f span = Vec2f{min(most.x, size.x - kInset), min(most.y, size.y - kInset)} - corner;
    if (most.z < view.projection.near || span.x < 0 || span.y < 0) continue;
    const auto wanted = static_cast<unsigned>(kRaysPerPixel * max(span.x, span.y));
    const int side_log2 = clamp(static_cast<int>(std::bit_width(wanted)), kFewestRaysLog2, kMostSightRaysLog2);
    grids_.push_back({calm_waterplane(scene.objects[i], frame.instant),
                      corner,
                      span * (1 / to_float((1 << side_log2) - 1)),
                      {i, frame.world.meshes->roots[i]},
                      side_log2,
                      ray_count});
    bounds_.push_back(
        {min(least.x, least.y) < 0 || most.x > size.x || most.y > size.y, least.z * extinction > kOpaqueOpticalDepth});
    ray_count += grids_.back().ray_count();
    start_depth = min(start_depth, least.z);
  }
  sights_.resize(ray_count);
  return max(start_depth - 1 - 0.01f * abs(start_depth), view.projection.near);
}

void LabelStage::run(FrameState& frame) {
  if (!frame.goals.data || !has_labels(frame.world.scene, frame.pass)) return;
  const float start_depth = plan_grids(frame);
  sent_grids_.send(grids_);
  device_.run(TraceSightRays{frame.sea, frame.objects_for_data, sent_grids_.data(), sent_grids_.size(),
                             frame.region.rect, start_depth, sights_.data()});
  read_sights_.resize(sights_.size());
  device_.download(read_sights_.data(), sights_.data(), sights_.bytes());
}

void LabelStage::collect_masks(FrameState& frame) {
  const Extent picture{frame.world.scene.output.width, frame.world.scene.output.height};
  const PixelRect& drawn = frame.camera.view.projection.rect;
  const PixelRect wanted = overlap(frame.objects_for_data.rect, frame.region.rect);
  ObjectLabels& labels = frame.report.labels;
  if (wanted.width > 0 && wanted.height > 0) {
    read_ids_.resize(static_cast<std::size_t>(drawn.width) * wanted.height);
    device_.download(read_ids_.data(), row_of(frame.visibility->data(), wanted.y - drawn.y, drawn.width),
                     read_ids_.bytes());
    device_.wait();
    labels.add_ids(read_ids_.span(), {drawn.x, wanted.y, drawn.width, wanted.height}, wanted, picture);
  }
  for (std::size_t i = 0; i < grids_.size(); ++i)
    labels.add_rays(grids_[i], bounds_[i], read_sights_.span(), frame.region.rect, picture);
}

void LabelStage::collect_contrast(FrameState& frame) {
  const PixelRect rows = frame.report.labels.rows();
  if (rows.height == 0) return;
  const OutputImage image = frame.pass.display_image(frame.image.corner);
  const int channels = image.layout.pixel_bytes();
  read_pixels_.resize(static_cast<std::size_t>(image.pitch) * rows.height * channels);
  device_.download(read_pixels_.data(), image.row(rows.y - frame.pass.rect.y), read_pixels_.bytes());
  device_.wait();
  frame.report.labels.measure_contrast({read_pixels_.data(), image.pitch, rows.height, channels}, frame.pass.rect.x);
}

void LabelStage::collect(FrameState& frame) {
  if (!has_labels(frame.world.scene, frame.pass)) return;
  if (frame.goals.data) collect_masks(frame);
  if (frame.goals.completes && frame.is_last_sample() && frame.pass.mode == ViewMode::kBeauty) collect_contrast(frame);
}

}  // namespace spindrift
