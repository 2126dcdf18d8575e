// Builds the bounding volume hierarchies (BVHs) that the object kernels traverse.
#pragma once

#include <span>
#include <vector>

#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"

namespace spindrift {

struct BvhPrimitive {
  Vec3f low, high;
  int number;
};

// Appends a BVH to `nodes`, and sorts `items` into leaf order. Leaves index them from `first_item`.
void build_bvh(std::span<BvhPrimitive> items, int first_item, int leaf_size, std::vector<BvhNode>& nodes);

}  // namespace spindrift
