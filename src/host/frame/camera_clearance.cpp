#include "host/frame/camera_clearance.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/base/rotations.h"
#include "host/coast/coast.h"
#include "host/coast/terrain.h"
#include "host/frame/camera.h"
#include "host/frame/camera_mount.h"
#include "host/frame/pass.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// A bound on how far the water moves from rest, in metres, in any direction.
double wave_reach(const SceneDescription& scene) {
  constexpr double kDeviations = 8;
  double variance = 0;
  for (const Spectrum& spectrum : make_spectra(scene)) variance += spectrum.variance();
  double reach = kDeviations * std::sqrt(variance) * std::max(scene.sea.choppiness, 1.0);
  for (const Trochoid& wave : make_trochoids(scene)) reach += std::max(wave.amplitude, wave.horizontal_amplitude);
  for (const Ripple& ripple : scene.ripples) reach += std::abs(ripple.height);
  constexpr double kWakes = 2;  // m
  return reach + kWakes;
}

std::vector<Instant> instants_to_check(const SceneDescription& scene, std::span<const int> frames) {
  const CameraSettings& camera = scene.camera;
  const bool is_still = camera.position.axes[0].is_constant() && !camera.followed_object && !camera_rides_waves(scene);
  std::vector<Instant> instants;
  for (const int frame : frames.first(is_still ? 1 : frames.size())) instants.push_back(scene.instant(frame));
  return instants;
}

// Those at which the camera is inside this ground, or the waves may carry it there.
std::vector<Instant> instants_in_doubt(const SceneDescription& scene, const Terrain& terrain,
                                       std::span<const Instant> instants) {
  const CameraSettings& camera = scene.camera;
  const bool rides_waves = camera_rides_waves(scene);
  const double waves = rides_waves ? wave_reach(scene) : 0;
  std::vector<Instant> doubtful;
  for (const Instant& instant : instants) {
    Vec3d eye = camera.position.at(instant);
    double reach = waves;
    if (camera.followed_object) {
      const RestPose pose = scene.objects[*camera.followed_object].rest_pose(instant);
      if (camera.is_mounted) {
        if (rides_waves) reach += std::sqrt(dot(eye, eye));
        eye = rotated(pose.attitude * turn_to_heading(pose.heading), eye);
      }
      eye = eye + pose.position - Vec3d{0, pose.waterline, 0};
      // At resonance, it moves several times as far as the water.
      constexpr double kResonance = 3;
      if (scene.objects[*camera.followed_object].inertia) reach += kResonance * waves;
      // Its origin swings about the middle of its waterline.
      if (rides_waves) reach += std::hypot(pose.centre.x, pose.waterline, pose.centre.y);
    }
    const double ground =
        rides_waves ? terrain.height_bounds(horizontal(eye), reach).highest : terrain.height(horizontal(eye));
    if (eye.y - reach <= ground) doubtful.push_back(instant);
  }
  return doubtful;
}

// An orthographic camera also sees what is behind its position.
bool can_be_buried(const SceneDescription& scene) {
  return scene.seabed && scene.camera.lens != CameraSettings::Lens::kOrthographic;
}

}  // namespace

bool camera_rides_waves(const SceneDescription& scene) {
  const CameraSettings& camera = scene.camera;
  return camera.follows_surface || (camera.followed_object && scene.objects[*camera.followed_object].floats);
}

void require_camera_above_ground(const World& world) {
  if (can_be_buried(world.scene))
    require_camera_above_ground(world, instants_to_check(world.scene, world.scene.output.frames));
}

void require_camera_above_ground(const World& world, std::span<const Instant> instants) {
  const SceneDescription& scene = world.scene;
  if (!can_be_buried(scene)) return;
  const Terrain& terrain = world.ocean.coast->terrain;
  const std::vector<Instant> doubtful = instants_in_doubt(scene, terrain, instants);
  if (doubtful.empty()) return;
  SurfaceQuery surface(world);
  for (const Instant& instant : doubtful) {
    Pass pass = whole_frame(scene, 1);
    pass.instant = instant;
    const Vec3d eye = viewpoint_of(scene, pass, mount_camera(world, pass, surface)).eye;
    if (const double ground = terrain.height(horizontal(eye)); eye.y <= ground) {
      throw InputError(
          "in frame {} the camera is inside the ground, which is at y = {:.2f} there; raise it from y = {:.2f}",
          instant.frame, ground, eye.y);
    }
  }
}

void CameraClearance::require(const SceneDescription& scene) {
  if (!can_be_buried(scene)) return;
  if (!terrain_ || !terrain_scene_ || coast_inputs(*terrain_scene_) != coast_inputs(scene) ||
      terrain_scene_->sea.depth != scene.sea.depth) {
    terrain_scene_.reset();
    terrain_.emplace(*scene.seabed, least_open_depth(scene));
    terrain_scene_ = scene;
  }
  const std::vector<Instant> doubtful =
      instants_in_doubt(scene, *terrain_, instants_to_check(scene, scene.output.frames));
  if (doubtful.empty()) return;
  SceneDescription coarse = scene;
  coarse.sea.resolution = std::min(scene.sea.resolution, SurfaceQuery::kResolution);
  world_ = std::make_unique<const World>(std::move(coarse), world_.get());
  require_camera_above_ground(*world_, doubtful);
}

}  // namespace spindrift
