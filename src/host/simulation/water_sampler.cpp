#include "host/simulation/water_sampler.h"

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "host/waves/wave_simulation.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/probe_points.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

std::vector<WaterSample> WaterSampler::sample(const WaterSimulations& water, std::span<const Vec2d> points,
                                              Points kind) {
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
    const std::vector<WaterSample> found = sample_near(water, anchor, offsets, kind);
    for (std::size_t i = 0; i < members.size(); ++i) samples[members[i]] = found[i];
  }
  return samples;
}

std::vector<WaterSample> WaterSampler::sample_near(const WaterSimulations& water, const Vec2d& anchor,
                                                   std::span<const Quad<float>> points, Points kind) {
  const int count = static_cast<int>(points.size());
  const bool has_velocities = water.velocities != nullptr;
  points_.assign(points);
  results_.resize((has_velocities ? 3 : 2) * points.size());
  WaveField waves = water.waves.field_around(anchor, water.time);
  // With maps of detail, the sea would be sampled as a mesh's vertices sample it.
  for (CascadeMaps& cascade : waves.maps.cascades) cascade.detail = {};
  waves.wakes = water.wakes.field_around(anchor);
  device_.run(ProbePoints{waves, water.waves.real_fields(),
                          has_velocities ? water.velocities->field_around(anchor, water.time) : WaveField{},
                          water.foam.field_around(anchor), points_.data(), count, kind == Points::kRest,
                          results_.data(), results_.data() + count,
                          has_velocities ? results_.data() + 2 * count : nullptr});
  const std::vector<Quad<float>> results = results_.read();
  std::vector<WaterSample> samples(count);
  for (int i = 0; i < count; ++i)
    samples[i] = {xyz(results[i]), xyz(results[count + i]), has_velocities ? xyz(results[2 * count + i]) : Vec3f{},
                  results[i].w, results[count + i].w <= 0};
  return samples;
}

}  // namespace spindrift
