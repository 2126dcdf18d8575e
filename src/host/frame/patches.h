// Frustum culling and level-of-detail selection of sea patches, from a quadtree that is fixed in world space.
#pragma once

#include <array>
#include <vector>

#include "host/coast/coast.h"
#include "host/frame/camera.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/place_vertices.h"

namespace spindrift {

// The most that triangle ids can address.
inline constexpr int kMaxPatches = (1 << kTriangleBits) / kPatchTriangles;

// Every camera property that the selection depends on, so equal queries give equal patches.
struct PatchQuery {
  // Points relative to the eye with dot(normal, point) + offset >= 0 are inside.
  struct Plane {
    Vec3d normal;
    double offset;

    bool operator==(const Plane&) const = default;
  };

  explicit PatchQuery(const Camera& camera);
  bool operator==(const PatchQuery&) const = default;

  std::array<Plane, 5> planes;
  Vec2d anchor;
  Vec3d eye;
  LodRule detail;
  double sea_radius, sight;
  bool is_wet;
  DisplacementBounds water_bounds;
};

// Replaces the contents of `patches` with the sea's patches, then the ground's, and returns the number of the sea's.
// Throws InputError past kMaxPatches.
int select_patches(const PatchQuery& query, const Coast* coast, std::vector<Patch>& patches);

}  // namespace spindrift
