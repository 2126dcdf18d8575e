// A seabed's height field, for queries on the host and sampling in kernels.
#pragma once

#include <optional>
#include <vector>

#include "host/scene/scene.h"
#include "kernels/coast/ground.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct HeightRange {
  double lowest, highest;
};

struct Circle {
  Vec2d centre;
  double radius;
};

class Terrain {
 public:
  // Away from a beach or a map the bottom falls to `open_depth`, or to the map's own deepest.
  Terrain(const SeabedSettings& settings, double open_depth);

  // `cells` is a copy of `cells()` where the kernel can read it.
  [[nodiscard]] Ground around(const Vec2d& anchor, const Quad<float>* cells) const;
  [[nodiscard]] double height(const Vec2d& place) const { return around(place, cells_.data()).height(Vec2f{}); }
  // Bounds on the heights within a square.
  [[nodiscard]] HeightRange height_bounds(const Vec2d& centre, double half) const;

  [[nodiscard]] const std::vector<Quad<float>>& cells() const { return cells_; }
  [[nodiscard]] const std::optional<Beach>& beach() const { return beach_; }
  [[nodiscard]] bool is_flat() const { return cells_.empty() && !beach_; }
  [[nodiscard]] HeightRange heights() const { return heights_; }
  // Of a map: its centre, its half size including the falloff margin, and a bounding circle of its land.
  [[nodiscard]] Vec2d centre() const { return centre_; }
  [[nodiscard]] Vec2d padded_half_size() const { return half_size_ + Vec2d{margin_, margin_}; }
  [[nodiscard]] Circle land() const { return land_; }

 private:
  void set_map(const HeightMap& map);
  void find_land();

  std::optional<Beach> beach_;
  HeightRange heights_;
  std::vector<Quad<float>> cells_;
  Vec2<int> counts_{};
  Vec2d centre_{}, half_size_{};
  double margin_ = 1;
  Circle land_{};
  // A min-max pyramid: level n holds the range of heights in blocks 2^(n + 1) cells a side.
  std::vector<std::vector<Vec2f>> bounds_;
};

}  // namespace spindrift
