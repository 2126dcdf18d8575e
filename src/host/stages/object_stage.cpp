#include "host/stages/object_stage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "host/frame/earth.h"
#include "host/frame/frame_state.h"
#include "host/frame/rectangles.h"
#include "host/frame/stage.h"
#include "host/io/model.h"
#include "host/objects/bvh.h"
#include "host/objects/floating.h"
#include "host/objects/mesh_tables.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/sea/sea.h"
#include "host/simulation/surface_query.h"
#include "host/stages/rasteriser.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

// Samples along a pixel's side. With few samples of the whole picture, objects get more of their own.
int supersampling_of(const Extent& picture, int samples) {
  constexpr int kLargest = 8192;  // pixels: doubled, a larger picture could pass the guard band
  return samples < 4 && max(picture.width, picture.height) <= kLargest ? 2 : 1;
}

// In metres above the mesh's origin. Waves climb a fixed object, while a float rides all but the shortest.
double top_of_wet_band(const SceneObject& object, const Instant& instant, const Sea& sea, double gravity) {
  constexpr double kOnFixed = 2, kOnFloat = 0.6, kPerHead = 0.03, kMostOfBeam = 0.12;  // taste
  const RestPose pose = object.rest_pose(instant);
  const double thrown = object.has_wake ? kPerHead * square(pose.speed) / gravity : 0;
  return pose.waterline - pose.position.y +
         (object.floats ? std::min(kOnFloat * sea.height_deviation + thrown, kMostOfBeam * pose.beam)
                        : kOnFixed * sea.height_deviation);
}

}  // namespace

std::vector<Quad<float>> pose_records(const World& world, SurfaceQuery& surface, const Instant& instant,
                                      const Vec2d& anchor, const Vec3f& eye) {
  // Taste: the width of the foam round a hull, in metres, as a power of its beam.
  constexpr double kFoamAtOneMetre = 0.22;
  constexpr double kFoamExponent = 0.7;
  const std::vector<ObjectPose> poses = surface.poses(instant);
  std::vector<Quad<float>> records;
  const auto add = [&](const Vec3d& first, double last) {
    const Vec3f v = convert<float>(first);
    records.push_back({v.x, v.y, v.z, static_cast<float>(last)});
  };
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const SceneObject& object = world.scene.objects[i];
    const auto& [origin, scale, turn, heading] = poses[i];
    const Vec2d from_nadir = horizontal(origin) - anchor - horizontal(eye);
    const Vec3d size = (object.model->high - object.model->low) * scale;
    add({turn.v.x, turn.v.y, turn.v.z}, turn.r);
    add(origin - Vec3d{anchor.x, earth_drop(dot(from_nadir, from_nadir)), anchor.y},
        kFoamAtOneMetre * std::pow(std::max(std::min(size.x, size.z), 0.01), kFoamExponent));
    add(scale, top_of_wet_band(object, instant, *world.ocean.sea, world.scene.sea.gravity));
    add(object.colour ? object.colour->at(instant) : Vec3d{}, object.colour ? 1 : 0);
  }
  return records;
}

std::array<Vec3f, 8> box_corners(const Model& model, const Pose<float>& pose) {
  std::array<Vec3f, 8> corners{};
  for (int i = 0; i < 8; ++i)
    corners[i] = pose.to_world(mix(model.low, model.high, convert<float>(Vec3{i & 1, i >> 1 & 1, i >> 2})));
  return corners;
}

MemoryNeed ObjectStage::memory_needed(const MemoryQuery& job) {
  const std::vector<SceneObject>& objects = job.scene.objects;
  if (objects.empty()) return {};
  const int supersampling = supersampling_of(
      is_empty(job.warped) ? job.scene.output.canvas() : Extent{job.drawn.width, job.drawn.height}, job.pass.samples);
  // As if they filled the picture. MeshTables allows for the lists of their clusters.
  const std::size_t pixels =
      Rasteriser::bytes_needed({0, 0, supersampling * job.drawn.width, supersampling * job.drawn.height}, 0,
                               job.is_gpu) +
      (job.pass.has_data() ? Rasteriser::bytes_needed(job.drawn, 0, job.is_gpu) : 0);
  const std::size_t meshes = MeshTables::bytes_needed(objects);
  return {pixels + meshes, pixels > meshes ? kLowerPictureSize : kUseLighterMeshes};
}

ObjectStage::ObjectStage(Device& device, Inputs inputs) : device_(device), meshes_(std::move(inputs.meshes)) {
  const MeshTables& meshes = *meshes_;
  if (meshes.roots.empty()) return;
  mesh_bvhs_.assign(meshes.bvh_nodes);
  triangles_.assign(meshes.triangles);
  materials_.assign(meshes.materials.records);
  mesh_vertices_.assign(meshes.vertices);
  colours_.assign(meshes.colours);
  sources_.assign(meshes.sources);
  corners_.assign(meshes.corners);
  texels_.assign(meshes.materials.texels);
  clusters_.assign(meshes.clusters);
  positions_.resize(meshes.drawn_vertices);
  screen_.resize(meshes.drawn_vertices);
  for_light_.emplace(device);
  for_data_.emplace(device);
}

Instances ObjectStage::place(const FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  const std::vector<Quad<float>> records =
      pose_records(frame.world, frame.surface_query, frame.instant, frame.camera.anchor, frame.camera.view.eye);
  std::vector<BvhPrimitive> boxes;
  box_corners_.clear();
  for (int i = 0; i < std::ssize(scene.objects); ++i) {
    const Model& model = *scene.objects[i].model;
    const Pose<float> pose = pose_of(records.data(), i);
    BvhPrimitive box{grey(INFINITY), grey(-INFINITY), i};
    for (const Vec3f& place : box_corners(model, pose)) {
      box_corners_.push_back(place);
      box = {component_min(box.low, place - grey(pose.origin.w)), component_max(box.high, place + grey(pose.origin.w)),
             i};
    }
    boxes.push_back(box);
  }
  std::vector<BvhNode> instance_bvh;
  build_bvh(boxes, 0, 1, instance_bvh);
  std::vector<Pair<int>> leaves(boxes.size());
  std::ranges::transform(boxes, leaves.begin(), [&](const BvhPrimitive& box) {
    return Pair<int>{box.number, meshes_->roots[box.number]};
  });
  poses_.send(records);
  instance_bvh_.send(instance_bvh);
  leaves_.send(leaves);
  Instances instances{poses_.data(),     instance_bvh_.data(), leaves_.data(),           mesh_bvhs_.data(),
                      triangles_.data(), colours_.data(),      meshes_->materials.layout};
  instances.materials.records = materials_.data();
  instances.materials.textures.texels = texels_.data();
  // As in a modeller's viewport, an emission of 1 is bright in any light.
  instances.materials.emission_scale = 1 / frame.lighting.metered_exposure;
  return instances;
}

PixelRect ObjectStage::bounds_in(const View& view) const {
  const PixelRect& rect = view.projection.rect;
  Vec3f least = grey(INFINITY);
  Vec3f most = grey(-INFINITY);
  for (const Vec3f& corner : box_corners_) {
    const Vec3f seen = view.to_view(corner - view.eye);
    if (seen.z < view.projection.near) return rect;
    const Vec2f pixel = view.pixel_of(seen);
    least = component_min(least, {pixel.x, pixel.y, 0});
    most = component_max(most, {pixel.x, pixel.y, 0});
  }
  const auto within = [](float pixel, int first, int count) {
    return to_int(clamp(pixel, to_float(first), to_float(first + count)));
  };
  const int left = within(least.x - 2, rect.x, rect.width);
  const int top = within(least.y - 2, rect.y, rect.height);
  return {left, top, within(most.x + 3, rect.x, rect.width) - left, within(most.y + 3, rect.y, rect.height) - top};
}

ObjectLayer ObjectStage::draw(Rasteriser& rasteriser, const FrameState& frame, int supersampling) {
  const Instances& instances = frame.instances;
  const int dry_object = frame.camera.dry_object.value_or(-1);
  View view = frame.camera.view;
  const PixelRect rect = bounds_in(view);
  if (rect.width == 0 || rect.height == 0) return {instances, nullptr, nullptr, {}, supersampling, dry_object};
  Projection& fine = view.projection;
  fine = {fine.type,
          fine.scale * to_float(supersampling),
          fine.centre * to_float(supersampling),
          fine.near,
          {rect.x * supersampling, rect.y * supersampling, rect.width * supersampling, rect.height * supersampling}};
  const int count = static_cast<int>(clusters_.size());
  device_.run(PlaceObjectVertices{poses_.data(), mesh_vertices_.data(), sources_.data(), clusters_.data(), count, view,
                                  positions_.data(), screen_.data()});
  rasteriser.draw({positions_.data(), screen_.data(), corners_.data(), clusters_.data(), count}, fine);
  unchecked_.push_back(&rasteriser);
  return {instances, sources_.data(), rasteriser.visibility().data(), rect, supersampling, dry_object};
}

void ObjectStage::run(FrameState& frame) {
  if (meshes_->roots.empty()) return;
  frame.instances = place(frame);
  if (frame.camera.dry_object)
    device_.run(CullWaterInHulls{frame.instances, frame.mesh, frame.camera.view, frame.sea.vertices.screen});
  if (frame.goals.radiance) {
    frame.objects_for_light = draw(*for_light_, frame, supersampling_of(frame.camera.whole_size, frame.region.samples));
  }
  if (frame.goals.data) frame.objects_for_data = draw(*for_data_, frame, 1);
}

bool ObjectStage::grow_lists_that_overflowed() {
  bool is_whole = true;
  for (Rasteriser* rasteriser : std::exchange(unchecked_, {})) is_whole = rasteriser->drew_everything() && is_whole;
  return !is_whole;
}

}  // namespace spindrift
