// The camera at one instant, and the level of detail that follows from it.
#pragma once

#include <optional>

#include "host/base/rotations.h"
#include "host/coast/coast.h"
#include "host/frame/pass.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/world/ocean.h"
#include "kernels/film/circle_of_confusion.h"
#include "kernels/film/lens.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/classify_pixels.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/surface/view.h"

namespace spindrift {

struct CameraMount {
  Vec3d offset = {};                         // of the object or the surface that it follows
  Imath::Quatd rotation = {};                // of the hull that it is mounted on
  std::optional<WaterLevel> level = {};      // if the water is near
  std::optional<Vec3d> subject = {};         // the origin of the object that it focuses on
  std::optional<Vec3d> target = {};          // the origin of the object that it looks at
  std::optional<int> enclosing_object = {};  // which keeps that water from it

  // From the frame in which the camera's keys are given.
  [[nodiscard]] Vec3d to_world(const Vec3d& point) const { return rotated(rotation, point) + offset; }
};

// In the world, in full precision.
struct Viewpoint {
  Vec3d eye, right, down, ahead;
  ProjectionType projection;
  Optics optics;
  Imath::Quatd mount_rotation = {};  // from the frame in which its keys are given

  [[nodiscard]] bool is_perspective() const { return projection == ProjectionType::kPerspective; }
};

// In metres.
double focal_length_of(const SceneDescription& scene, const Pass& pass);

Viewpoint viewpoint_of(const SceneDescription& scene, const Pass& pass, const CameraMount& mount);

struct Camera {
  Vec2d anchor;  // the world's x and z, in whole metres, from which kernels measure
  View view;
  LodRule detail;
  double sea_radius;  // m from the eye's nadir, past which nothing can be seen
  Waterline waterline;
  double sight;  // m, through the water
  DisplacementBounds water_bounds;
  CircleOfConfusion blur;         // of this sample's part of the aperture
  std::optional<int> dry_object;  // the hull that keeps it dry, if it is near the water or under it
  Extent whole_size;              // of the picture that `view` draws a part of
  Vec3f axis;                     // of the lens, which a face may look away from
  std::optional<Face> face;

  [[nodiscard]] FaceMap face_map() const { return face ? face->map : FaceMap{}; }
};

Camera place_camera(const SceneDescription& scene, const Ocean& ocean, const Pass& pass, const CameraMount& mount = {});

}  // namespace spindrift
