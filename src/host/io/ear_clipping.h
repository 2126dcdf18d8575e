// Polygon triangulation by ear clipping. tinyobjloader's own can fill the notch of a concave polygon.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

// Meisters 1975. A convex polygon becomes a fan about its first corner.
inline std::vector<std::array<unsigned, 3>> clip_ears(const std::vector<Vec3f>& corners) {
  Vec3f normal{};
  for (std::size_t i = 2; i < corners.size(); ++i)
    normal = normal + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  const auto signed_area = [&](unsigned a, unsigned b, unsigned c) {
    return dot(normal, cross(corners[b] - corners[a], corners[c] - corners[a]));
  };
  std::vector<unsigned> remaining(corners.size());
  std::iota(remaining.begin(), remaining.end(), 0);
  std::vector<std::array<unsigned, 3>> triangles;
  for (std::size_t at = 1, misses = 0; remaining.size() >= 3; at %= remaining.size()) {
    const std::array ear{remaining[(at + remaining.size() - 1) % remaining.size()], remaining[at],
                         remaining[(at + 1) % remaining.size()]};
    const auto is_inside_ear = [&](unsigned p) {
      return std::ranges::count(ear, p) == 0 &&
             std::min(
                 {signed_area(ear[0], ear[1], p), signed_area(ear[1], ear[2], p), signed_area(ear[2], ear[0], p)}) >= 0;
    };
    // A self-intersecting polygon may have no ear, and is then clipped at any vertex.
    if (misses < remaining.size() &&
        (signed_area(ear[0], ear[1], ear[2]) <= 0 || std::ranges::any_of(remaining, is_inside_ear))) {
      ++at;
      ++misses;
      continue;
    }
    triangles.push_back(ear);
    remaining.erase(remaining.begin() + static_cast<long>(at));
    misses = 0;
  }
  return triangles;
}

}  // namespace spindrift
