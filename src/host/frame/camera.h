// The camera at one instant, and the level of detail that follows from it.
#pragma once

#include <optional>

#include "host/coast/coast.h"
#include "host/frame/pass.h"
#include "host/scene/scene.h"
#include "host/simulation/surface_query.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/film/circle_of_confusion.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/classify_pixels.h"
#include "kernels/surface/place_vertices.h"
#include "kernels/surface/view.h"

namespace spindrift {

struct CameraMount {
  Vec3d offset = {};                     // of the object or the surface that it follows
  std::optional<WaterLevel> level = {};  // if the water is near
  std::optional<Vec3d> subject = {};     // the origin of the object that it focuses on
};

// In the world, in full precision.
struct Viewpoint {
  Vec3d eye, right, down, ahead;
  ProjectionType projection;
  double scale;  // see Projection
  Vec2d centre;

  [[nodiscard]] bool is_perspective() const { return projection == ProjectionType::kPerspective; }
};
// It costs nothing for a camera that no wave could reach and that follows nothing.
CameraMount mount_camera(const World& world, const Pass& pass, SurfaceQuery& surface);

Viewpoint viewpoint_of(const SceneDescription& scene, const Pass& pass, const CameraMount& mount);

struct Camera {
  Vec2d anchor;  // the world's x and z, in whole metres, from which kernels measure
  View view;
  LodRule detail;
  double sea_radius;  // m from the eye's nadir, past which nothing can be seen
  Waterline waterline;
  double sight;  // m, through the water
  DisplacementBounds water_bounds;
  CircleOfConfusion blur;  // of this sample's part of the aperture
};

Camera place_camera(const SceneDescription& scene, const Ocean& ocean, const Pass& pass, const CameraMount& mount = {});

}  // namespace spindrift
