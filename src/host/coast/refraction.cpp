#include "host/coast/refraction.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <optional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/coast/terrain.h"
#include "host/scene/scene.h"
#include "host/sea/dispersion.h"
#include "host/sea/trochoids.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/table.h"

namespace spindrift {
namespace {

constexpr double kBreakingIndex = 0.78;  // height over depth; measured: McCowan 1894

// One wave's wave number and shoaling coefficient, tabulated over depth.
class Shoaling {
 public:
  struct Local {
    float waves_per_metre;
    float gain;  // the shoaling coefficient: the gain in height without refraction
  };

  Shoaling(const Trochoid& wave, const Dispersion& open, double height)
      : height_(height), max_depth_(std::min(wave.wavelength, open.depth.value_or(INFINITY))) {
    // Taste: the swash runs up the sand as a bore of about this depth.
    constexpr double kBoreDepthPerHeight = 0.2;
    constexpr double kMinBoreDepth = 0.01;  // m
    const double frequency = open.frequency(kTurn / wave.wavelength);
    const double speed = open.group_speed(kTurn / wave.wavelength);
    for (int i = 0; i <= kSteps; ++i) {
      const double min_depth = std::min(kBoreDepthPerHeight * height + kMinBoreDepth, max_depth_);
      const Dispersion local_dispersion{open.gravity, std::max(max_depth_ * square(1.0 * i / kSteps), min_depth)};
      const double k = local_dispersion.wave_number(frequency);
      table_[i] = {static_cast<float>(k / kTurn),
                   static_cast<float>(std::sqrt(speed / local_dispersion.group_speed(k)))};
    }
  }

  [[nodiscard]] Local at(double depth) const {
    const TableCell<float> cell =
        table_cell(static_cast<float>(std::sqrt(std::max(depth, 0.0) / max_depth_)), kSteps + 1);
    const Vec2f value = mix(table_[cell.index], table_[cell.index + 1], cell.fraction);
    return {value.x, value.y};
  }

  // The greatest gain that breaking allows.
  [[nodiscard]] double breaking_limit(double depth) const {
    return std::max(kBreakingIndex * depth / height_, kSwashFraction);
  }
  [[nodiscard]] bool is_above_swash(double depth) const { return depth < -kSwashFraction * height_; }

 private:
  static constexpr int kSteps = 1024;
  double height_, max_depth_;
  std::array<Vec2f, kSteps + 1> table_{};
};

// Depth contours are straight, so the alongshore wave number is conserved: Snell's law.
void solve_beach(const Beach& beach, const Trochoid& wave, const Shoaling& shoaling, Refraction& grid, int index,
                 int count) {
  const Vec2d landward = toward_bearing(beach.facing) * -1.0;
  const double length = 1 / std::hypot(grid.u.x, grid.u.y);
  const double inland = dot(grid.origin - beach.shore, landward);
  const Vec2d carrier = wave.direction * (1 / wave.wavelength);
  const double open_cross_shore = dot(carrier, landward);
  const Vec2d alongshore = carrier - landward * open_cross_shore;
  const auto offshore = [&](double node) { return length * square(node / (grid.columns - 1)) - inland; };
  const auto cross_shore = [&](double node) {
    return std::sqrt(std::max(
        square<double>(shoaling.at(offshore(node) * beach.slope).waves_per_metre) - dot(alongshore, alongshore),
        1e-12));
  };
  double phase_lead = 0;
  for (int node = grid.columns - 1; node >= 0; --node) {
    const double depth = offshore(node) * beach.slope;
    const Shoaling::Local local = shoaling.at(depth);
    const double ray_density =
        std::max(open_cross_shore, 0.0) * wave.wavelength * local.waves_per_metre / cross_shore(node);
    const Vec2d k = alongshore + landward * cross_shore(node);
    const double gain = std::min(local.gain * std::sqrt(std::min(ray_density, 1.0)), shoaling.breaking_limit(depth));
    grid.nodes[node * count + index] = {static_cast<float>(phase_lead), static_cast<float>(gain),
                                        static_cast<float>(k.x), static_cast<float>(k.y)};
    phase_lead += (cross_shore(node - 0.5) - open_cross_shore) * (offshore(node) - offshore(node - 1));
  }
}

// First-arrival phase at each node of a square grid, by fast marching (Sethian 1996). Land is very slow, so wavefronts
// go around it.
class EikonalSolver {
 public:
  EikonalSolver(const std::vector<float>& depths, const Trochoid& wave, const Shoaling& shoaling,
                const Refraction& grid)
      : depths_(depths),
        shoaling_(shoaling),
        grid_(grid),
        columns_(grid.columns),
        cell_(1 / (grid.u.x * (grid.columns - 1))),
        carrier_(wave.direction * (1 / wave.wavelength)),
        phase_(depths.size(), INFINITY),
        local_(depths.size()) {
    std::ranges::transform(depths, local_.begin(), [&](float depth) { return shoaling.at(depth); });
    march();
  }

  // Upwind transport: each node passes its energy flux to later neighbours, in proportion to their phase differences.
  void write(Quad<float>* nodes, int stride) const {
    std::vector<float> flux(phase_.size(), 1);
    std::vector<float> unbroken(phase_.size(), 1);
    const double open_k = std::sqrt(dot(carrier_, carrier_));
    for (const int node : order_) {
      float survival = 1;
      double flux_here = 1;
      if (!is_edge(node)) {
        Vec3d inflow{0, 0, 1e-12};
        double outflow = 0;
        for (const int other : neighbours(node)) {
          const double lead = phase_[node] - phase_[other];
          if (lead > 0) inflow = inflow + Vec3d{flux[other], unbroken[other], 1} * lead;
          outflow += std::max(-lead, 0.0);
        }
        // Ray theory is singular at caustics, so focusing is capped.
        constexpr double kMaxFocusing = 2;  // gain in energy flux; taste
        const double max_flux = kMaxFocusing * open_k / local_[node].waves_per_metre;
        outflow = std::max(outflow, 0.5 * inflow.z);
        flux[node] = static_cast<float>(std::min(inflow.x / outflow, max_flux));
        flux_here = std::min(2 * inflow.x / (inflow.z + outflow), max_flux);
        survival = static_cast<float>(inflow.y / inflow.z);
      }
      // Stands in for diffraction, which ray theory omits.
      constexpr double kMinLeeGain = 0.35;  // gain in height; taste
      const double unbroken_gain =
          local_[node].gain * std::max(std::sqrt(flux_here * local_[node].waves_per_metre / open_k), kMinLeeGain);
      const double gain = std::min(unbroken_gain * survival, shoaling_.breaking_limit(depths_[node]));
      unbroken[node] = shoaling_.is_above_swash(depths_[node]) ? 0 : static_cast<float>(gain / unbroken_gain);
      const Vec2f k = convert<float>(wave_vector(node));
      *row_of(nodes, node, stride) = {static_cast<float>(phase_[node] - dot(position(node), carrier_)),
                                      static_cast<float>(gain), k.x, k.y};
    }
  }

 private:
  [[nodiscard]] Vec2<int> grid_coordinates(int node) const { return {node % columns_, node / columns_}; }
  [[nodiscard]] Vec2d position(int node) const { return convert<double>(grid_coordinates(node)) * cell_; }
  [[nodiscard]] bool is_edge(int node) const {
    const auto [x, z] = grid_coordinates(node);
    return x == 0 || z == 0 || x == columns_ - 1 || z == grid_.rows - 1;
  }
  // West, east, north and south. Past an edge, the node itself.
  [[nodiscard]] std::array<int, 4> neighbours(int node) const {
    const auto [x, z] = grid_coordinates(node);
    return {x > 0 ? node - 1 : node, x < columns_ - 1 ? node + 1 : node, z > 0 ? node - columns_ : node,
            z < grid_.rows - 1 ? node + columns_ : node};
  }

  [[nodiscard]] Vec2d wave_vector(int node) const {
    if (is_edge(node)) return carrier_;
    const auto [west, east, north, south] = neighbours(node);
    const Vec2d gradient{phase_[east] - phase_[west], phase_[south] - phase_[north]};
    return gradient * (local_[node].waves_per_metre / (std::sqrt(dot(gradient, gradient)) + 1e-12));
  }

  [[nodiscard]] double arrival(int node, const std::vector<bool>& is_known) const {
    const auto known = [&](int other) { return is_known[other] ? phase_[other] : INFINITY; };
    const auto [west, east, north, south] = neighbours(node);
    const int along_x = known(west) < known(east) ? west : east;
    const int along_z = known(north) < known(south) ? north : south;
    const double a = known(along_x);
    const double b = known(along_z);
    const double step =
        cell_ * 0.5 * (local_[node].waves_per_metre + local_[a < b ? along_x : along_z].waves_per_metre);
    return std::abs(a - b) < step ? 0.5 * (a + b + std::sqrt(2 * square(step) - square(a - b))) : std::min(a, b) + step;
  }

  void march() {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    std::vector<bool> is_known(phase_.size());
    const auto is_source = [&](int node) {
      const auto [x, z] = grid_coordinates(node);
      return x == (carrier_.x > 0 ? 0 : columns_ - 1) || z == (carrier_.y > 0 ? 0 : grid_.rows - 1);
    };
    for (int node = 0; node < std::ssize(phase_); ++node) {
      if (is_source(node)) front.emplace(phase_[node] = dot(position(node), carrier_), node);
    }
    while (!front.empty()) {
      const int node = front.top().second;
      front.pop();
      if (is_known[node]) continue;
      is_known[node] = true;
      order_.push_back(node);
      for (const int other : neighbours(node)) {
        if (is_known[other] || is_source(other)) continue;
        if (const double phase = arrival(other, is_known); phase < phase_[other])
          front.emplace(phase_[other] = phase, other);
      }
    }
  }

  const std::vector<float>& depths_;
  const Shoaling& shoaling_;
  const Refraction& grid_;
  int columns_;
  double cell_;
  Vec2d carrier_;
  std::vector<double> phase_;
  std::vector<Shoaling::Local> local_;
  std::vector<int> order_;
};

Refraction make_refraction_grid(const Terrain& terrain, double height) {
  if (const std::optional<Beach>& beach = terrain.beach()) {
    const Vec2d seaward = toward_bearing(beach->facing);
    const double inland = height / beach->slope;
    return {beach->shore - seaward * inland,
            seaward * (1 / (inland - terrain.heights().lowest / beach->slope)),
            {},
            kBeachNodes,
            1,
            {}};
  }
  const Vec2d size = terrain.padded_half_size() * 2.0;
  const double cell = std::sqrt(size.x * size.y) / kMapNodesPerSide;
  const Vec2<int> cells{static_cast<int>(std::ceil(size.x / cell)), static_cast<int>(std::ceil(size.y / cell))};
  return {terrain.centre() - terrain.padded_half_size(),
          {1 / (cell * cells.x), 0},
          {0, 1 / (cell * cells.y)},
          cells.x + 1,
          cells.y + 1,
          {}};
}

}  // namespace

ShoreGrid Refraction::around(const Vec2d& anchor) const {
  return {convert<float>(u), convert<float>(v), convert<float>(Vec2d{dot(anchor - origin, u), dot(anchor - origin, v)}),
          columns, rows};
}

Refraction solve_refraction(const Terrain& terrain, std::span<const Trochoid> waves, const Dispersion& open,
                            std::span<const double> heights) {
  Refraction grid = make_refraction_grid(terrain, std::ranges::max(heights));
  const int count = static_cast<int>(waves.size());
  grid.nodes.resize(static_cast<std::size_t>(grid.columns) * grid.rows * count);
  std::vector<float> depths(terrain.beach() ? 0 : grid.columns * grid.rows);
  for (int i = 0; i < std::ssize(depths); ++i) {
    const Vec2d cell = convert<double>(Vec2{i % grid.columns, i / grid.columns});
    depths[i] = static_cast<float>(-terrain.height(grid.origin + cell * (1 / (grid.u.x * (grid.columns - 1)))));
  }
  tbb::parallel_for(0, count, [&](int w) {
    const Shoaling shoaling(waves[w], open, heights[w]);
    if (terrain.beach()) {
      solve_beach(*terrain.beach(), waves[w], shoaling, grid, w, count);
    } else {
      EikonalSolver(depths, waves[w], shoaling, grid).write(&grid.nodes[w], count);
    }
  });
  return grid;
}

}  // namespace spindrift
