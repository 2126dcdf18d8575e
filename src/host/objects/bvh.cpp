#include "host/objects/bvh.h"

#include <algorithm>
#include <array>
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

struct Bounds {
  Vec3f low = grey(INFINITY), high = grey(-INFINITY);
  std::size_t count = 0;

  void add(const Bounds& other) {
    *this = {component_min(low, other.low), component_max(high, other.high), count + other.count};
  }

  // The surface area heuristic (MacDonald and Booth 1990).
  [[nodiscard]] double cost() const {
    const Vec3d size = convert<double>(high - low);
    return count == 0 ? 0 : (size.x * size.y + size.y * size.z + size.z * size.x) * static_cast<double>(count);
  }
};

// The cheapest split between bins of centroids (Wald 2007), with at least an eighth on each side to bound the depth.
std::size_t split_by_area(std::span<BvhPrimitive> items) {
  constexpr int kBins = 8;
  constexpr std::size_t kMostSamples = 256;  // which tell as much as all of them would
  Bounds centroids;
  for (const BvhPrimitive& item : items) centroids.add({item.low + item.high, item.low + item.high});
  double least_cost = INFINITY;
  float Vec3f::*best_axis = &Vec3f::x;
  float best_place = 0;
  for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) {
    const float span = centroids.high.*axis - centroids.low.*axis;
    if (!(span > 0 && std::isfinite(span))) continue;
    std::array<Bounds, kBins> bins;
    for (std::size_t i = 0; i < items.size(); i += items.size() / kMostSamples + 1) {
      const float share = (items[i].low.*axis + items[i].high.*axis - centroids.low.*axis) / span;
      bins[min(to_int(share * kBins), kBins - 1)].add({items[i].low, items[i].high, 1});
    }
    std::array<Bounds, kBins> above = bins;
    for (int bin = kBins - 1; bin > 1; --bin) above[bin - 1].add(above[bin]);
    Bounds below;
    for (int bin = 1; bin < kBins; ++bin) {
      below.add(bins[bin - 1]);
      const double cost = below.cost() + above[bin].cost();
      if (!(cost < least_cost)) continue;
      least_cost = cost;
      best_axis = axis;
      best_place = centroids.low.*axis + span * to_float(bin) / kBins;
    }
  }
  const auto centroid = [&](const BvhPrimitive& item) { return item.low.*best_axis + item.high.*best_axis; };
  const std::size_t below =
      std::ranges::count_if(items, [&](const BvhPrimitive& item) { return centroid(item) < best_place; });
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
    const std::size_t count = split_by_area(items);
    build_bvh(items.first(count), first_item, leaf_size, nodes);
    build_bvh(items.subspan(count), first_item + static_cast<int>(count), leaf_size, nodes);
  }
  node.skip = static_cast<int>(nodes.size());
  nodes[node_index] = node;
}

}  // namespace spindrift
