#include "host/objects/bvh.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <span>
#include <vector>

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/instances.h"

namespace spindrift {
namespace {

// A midpoint split on the longest axis of the centroids, with at least an eighth on each side to bound the depth.
std::size_t midpoint_split(std::span<BvhPrimitive> items) {
  Vec3f centroid_min = grey(INFINITY);
  Vec3f centroid_max = grey(-INFINITY);
  for (const BvhPrimitive& item : items) {
    centroid_min = component_min(centroid_min, item.low + item.high);
    centroid_max = component_max(centroid_max, item.low + item.high);
  }
  const Vec3f size = centroid_max - centroid_min;
  const auto axis = size.x > max(size.y, size.z) ? &Vec3f::x : size.y > size.z ? &Vec3f::y : &Vec3f::z;
  const auto centroid = [&](const BvhPrimitive& item) { return item.low.*axis + item.high.*axis; };
  const std::size_t below = std::ranges::count_if(
      items, [&](const BvhPrimitive& item) { return 2 * centroid(item) < (centroid_min + centroid_max).*axis; });
  const std::size_t count = std::clamp(below, items.size() / 8 + 1, items.size() - items.size() / 8 - 1);
  std::ranges::nth_element(items, items.begin() + static_cast<long>(count), {}, centroid);
  return count;
}

}  // namespace

void build_bvh(std::span<BvhPrimitive> items, int first_item, int leaf_size, std::vector<BvhNode>& nodes) {
  const std::size_t node_index = nodes.size();
  BvhNode node{grey(INFINITY), 0, grey(-INFINITY), 0};
  nodes.push_back(node);
  for (const BvhPrimitive& item : items)
    node = {component_min(node.low, item.low), 0, component_max(node.high, item.high), 0};
  if (std::ssize(items) <= leaf_size) {
    node.leaf = 8 * first_item + static_cast<int>(items.size());
  } else {
    const std::size_t count = midpoint_split(items);
    build_bvh(items.first(count), first_item, leaf_size, nodes);
    build_bvh(items.subspan(count), first_item + static_cast<int>(count), leaf_size, nodes);
  }
  node.skip = static_cast<int>(nodes.size());
  nodes[node_index] = node;
}

}  // namespace spindrift
