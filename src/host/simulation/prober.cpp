#include "host/simulation/prober.h"

#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/simulation/foam_simulation.h"
#include "host/simulation/wave_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/probe_points.h"

namespace spindrift {

Prober::Prober(const World& world, std::unique_ptr<Device> device)
    : device_(std::move(device)),
      waves_(*device_, world.ocean),
      velocities_(*device_, world.ocean, Quantity::kVelocity),
      foam_(*device_, FoamSimulation::Inputs(world)),
      points_(*device_),
      results_(*device_) {}

void Prober::go_to(double time) {
  time_ = time;
  waves_.go_to(time, &velocities_);
  foam_.go_to(time);
}

std::vector<WaterSample> Prober::sample(std::span<const Vec2d> points, Points kind) {
  std::map<std::pair<double, double>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec2d anchor = lattice_anchor(points[i]);
    groups[{anchor.x, anchor.y}].push_back(i);
  }

  std::vector<WaterSample> samples(points.size());
  for (const auto& [corner, members] : groups) {
    const Vec2d anchor{corner.first, corner.second};
    std::vector<Quad<float>> offsets;
    for (const std::size_t i : members) {
      const Vec2f offset = convert<float>(points[i] - anchor);
      offsets.push_back({offset.x, offset.y, 0, 0});
    }
    const std::vector<WaterSample> found = sample_near(anchor, offsets, kind);
    for (std::size_t i = 0; i < members.size(); ++i) samples[members[i]] = found[i];
  }
  return samples;
}

std::vector<WaterSample> Prober::sample_near(const Vec2d& anchor, std::span<const Quad<float>> points, Points kind) {
  const int count = static_cast<int>(points.size());
  points_.assign(points);
  results_.resize(3 * points.size());
  device_->run(ProbePoints{waves_.field_around(anchor, time_), waves_.waves.real_fields(),
                           velocities_.field_around(anchor, time_), foam_.field_around(anchor), points_.data(), count,
                           kind == Points::kRest, results_.data(), results_.data() + count,
                           results_.data() + 2 * count});
  const std::vector<Quad<float>> results = results_.read();
  std::vector<WaterSample> samples(count);
  for (int i = 0; i < count; ++i)
    samples[i] = {xyz(results[i]), xyz(results[count + i]), xyz(results[2 * count + i]), results[i].w,
                  results[count + i].w <= 0};
  return samples;
}

}  // namespace spindrift
