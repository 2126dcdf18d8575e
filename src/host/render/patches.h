// Picks the patches of sea that a camera can see, from a quadtree that is fixed to the world.
#pragma once

#include <array>
#include <vector>

#include "host/render/camera.h"

namespace spindrift {

// As many as triangle ids can number.
inline constexpr int kMostPatches = (1 << kTriangleBits) / kPatchTriangles;

// All of a camera that the choice depends on, so equal queries give equal patches.
struct PatchQuery {
  // Points from the eye with dot(normal, point) + offset >= 0 are inside.
  struct Plane {
    Vec3d normal;
    double offset;

    bool operator==(const Plane&) const = default;
  };

  explicit PatchQuery(const Camera& camera);
  bool operator==(const PatchQuery&) const = default;

  std::array<Plane, 5> planes;
  Vec2d anchor;
  Vec3d eye, focus;
  double reach, sea_radius, sight;
  bool is_wet;
};

// Replaces the contents of `patches` with those of the sea, then those of any ground, and returns the number of the
// first. Throws InputError past kMostPatches.
int select_patches(const PatchQuery& query, const Sea& sea, std::vector<Patch>& patches);

}  // namespace spindrift
