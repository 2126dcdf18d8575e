#include "host/stages/label_stage.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <vector>

#include "host/base/rotations.h"
#include "host/frame/frame_state.h"
#include "host/frame/object_labels.h"
#include "host/frame/pass.h"
#include "host/frame/rectangles.h"
#include "host/frame/screen_bounds.h"
#include "host/frame/stage.h"
#include "host/objects/floating.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/stages/object_stage.h"
#include "kernels/device/buffer.h"
#include "kernels/film/lens.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/sight_rays.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/picture_rays.h"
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

// The pixels of the canvas that this view labels. Overscan has none.
PixelRect labelled_part(const FrameState& frame) { return overlap(frame.cell(), frame.world.scene.output.window()); }

}  // namespace

MemoryNeed LabelStage::memory_needed(const MemoryQuery& job) {
  if (!has_labels(job.scene, job.pass)) return {};
  const std::size_t rays = job.scene.objects.size() * sizeof(int) << 2 * kMostSightRaysLog2;
  // On the CPU, the copies that the host reads come from the same memory.
  const std::size_t copies =
      job.is_gpu ? 0 : rays + job.drawn_pixels() * sizeof(int) + job.pass.bytes_in({PixelFormat::kRgba});
  return {with_room_to_grow(rays + copies + std::max(area_of(job.warped), job.drawn_pixels()) * sizeof(int)),
          kLowerPictureSize};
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
  const PixelRect window = scene.output.window();
  const Vec2f first = convert<float>(Vec2{window.x, window.y});
  const Vec2f end = first + convert<float>(Vec2{window.width, window.height});
  const FaceMap map = frame.camera.face_map();
  const float overhang = map.lens.type == LensType::kEquirectangular ? INFINITY : 0;
  const std::vector<Quad<float>> poses =
      pose_records(frame.world, frame.surface_query, frame.instant, frame.camera.anchor, view.eye);
  grids_.clear();
  bounds_.clear();
  float start_depth = INFINITY;
  int ray_count = 0;
  for (int i = 0; i < std::ssize(scene.objects); ++i) {
    const std::array<Vec3f, 8> box = box_corners(*scene.objects[i].model, pose_of(poses.data(), i));
    const ScreenBounds in_view = screen_bounds(box, view);
    const auto [least, most] = map.is_on() ? screen_bounds(box, view, map) : in_view;
    const Vec2f corner{max(least.x, first.x + kInset - overhang), max(least.y, first.y + kInset)};
    const Vec2f span = Vec2f{min(most.x, end.x - kInset + overhang), min(most.y, end.y - kInset)} - corner;
    if (most.z < view.projection.near || span.x < 0 || span.y < 0) continue;
    const auto wanted = static_cast<unsigned>(kRaysPerPixel * max(span.x, span.y));
    const int side_log2 = clamp(static_cast<int>(std::bit_width(wanted)), kFewestRaysLog2, kMostSightRaysLog2);
    grids_.push_back({calm_waterplane(scene.objects[i], frame.instant),
                      corner,
                      span * (1 / to_float((1 << side_log2) - 1)),
                      {i, frame.world.meshes->roots[i]},
                      side_log2,
                      ray_count});
    bounds_.push_back({overhang == 0 && (least.x < first.x || least.y < first.y || most.x > end.x || most.y > end.y),
                       least.z * extinction > kOpaqueOpticalDepth});
    ray_count += grids_.back().ray_count();
    start_depth = min(start_depth, in_view.least.z);
  }
  sights_.resize(ray_count);
  return max(start_depth - 1 - 0.01f * abs(start_depth), view.projection.near);
}

void LabelStage::run(FrameState& frame) {
  if (!frame.goals.data || !has_labels(frame.world.scene, frame.pass) || is_empty(labelled_part(frame))) return;
  const float start_depth = plan_grids(frame);
  sent_grids_.send(grids_);
  device_.run(TraceSightRays{frame.sea, frame.objects_for_data, frame.camera.face_map(), sent_grids_.data(),
                             sent_grids_.size(), labelled_part(frame), start_depth, sights_.data()});
  read_sights_.resize(sights_.size());
  device_.download(read_sights_.data(), sights_.data(), sights_.bytes());
}

void LabelStage::collect_masks(FrameState& frame) {
  const PixelRect window = frame.world.scene.output.window();
  const Extent picture{window.width, window.height};
  const PixelRect part = labelled_part(frame);
  const PixelRect wanted = frame.camera.face ? part : overlap(frame.objects_for_data.rect, part);
  ObjectLabels& labels = frame.report.labels;
  if (!is_empty(wanted) && !is_empty(frame.objects_for_data.rect)) {
    ids_.resize(area_of(wanted));
    read_ids_.resize(ids_.size());
    device_.run(GatherPictureIds{frame.sea, frame.camera.face_map(), wanted, ids_.data()});
    device_.download(read_ids_.data(), ids_.data(), ids_.bytes());
    device_.wait();
    labels.add_ids(read_ids_.span(), relative_to(window, wanted), picture);
  }
  for (std::size_t i = 0; i < grids_.size(); ++i)
    labels.add_rays(grids_[i], bounds_[i], read_sights_.span(), relative_to(window, part), picture);
}

void LabelStage::collect_contrast(FrameState& frame) {
  const PixelRect rows = frame.report.labels.rows();
  if (rows.height == 0) return;
  const PixelRect band = relative_to(frame.world.scene.output.window(), frame.pass.rect);
  const OutputImage image = frame.pass.display_image(frame.image.corner);
  const int channels = image.layout.pixel_bytes();
  read_pixels_.resize(static_cast<std::size_t>(image.pitch) * rows.height * channels);
  device_.download(read_pixels_.data(), image.row(rows.y - band.y), read_pixels_.bytes());
  device_.wait();
  frame.report.labels.measure_contrast({read_pixels_.data(), image.pitch, rows.height, channels}, band.x);
}

void LabelStage::collect(FrameState& frame) {
  if (!has_labels(frame.world.scene, frame.pass)) return;
  if (frame.goals.data && !is_empty(labelled_part(frame))) collect_masks(frame);
  if (frame.goals.completes && frame.is_last_sample() && frame.pass.mode == ViewMode::kBeauty) collect_contrast(frame);
}

}  // namespace spindrift
