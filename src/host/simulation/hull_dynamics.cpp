#include "host/simulation/hull_dynamics.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "host/base/angles.h"
#include "host/objects/seakeeping.h"
#include "host/sea/cascade.h"
#include "host/sea/dispersion.h"
#include "host/sea/sea.h"
#include "host/waves/focused_waves.h"
#include "host/world/ocean.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/hull_response.h"
#include "kernels/sea/wave_field.h"
#include "kernels/waves/focused_field.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/stochastic_tiling.h"

namespace spindrift {
namespace {

struct TravellingWave {
  Vec2d phasor;
  Vec2<int> periods;  // across the tile
  int cycles;         // in the sea's repeat period

  [[nodiscard]] double power() const { return dot(phasor, phasor); }
  [[nodiscard]] double periods_in_tile() const { return std::hypot(periods.x, periods.y); }
};

// Each mode holds two waves, which run in opposite directions.
std::vector<TravellingWave> travelling_waves(const Cascade& cascade, int resolution) {
  const auto interpolation_gain = [&](int periods) {
    const double angle = 0.5 * kTurn * periods / resolution;
    return periods == 0 ? 1 : square(std::sin(angle) / angle);
  };
  std::vector<TravellingWave> waves;
  for (std::size_t mode = 0; mode < cascade.amplitudes.size(); ++mode) {
    const auto [packed, cycles] = cascade.numbers[mode];
    if (cycles == 0) continue;
    const int i = packed & 0xFFFF;
    const int j = packed >> 16;
    const Quad<float>& h0 = cascade.amplitudes[mode];
    // Each also stands for its conjugate. Column 0 holds both of a pair, so there the second is a repeat.
    const double gain = 2 * interpolation_gain(i) * interpolation_gain(j);
    waves.push_back({Vec2d{h0.x, h0.y} * gain, {i, j}, cycles});
    if (i > 0) waves.push_back({Vec2d{h0.z, -h0.w} * gain, {-i, -j}, cycles});
  }
  return waves;
}

// Most waves run across the wind or against it, and are very low.
void drop_weakest(std::vector<TravellingWave>& waves) {
  constexpr double kDropped = 1e-4;  // of the variance, which is 1% of the height; taste
  std::ranges::stable_sort(waves, std::greater<>(), &TravellingWave::power);
  double allowance = 0;
  for (const TravellingWave& wave : waves) allowance += kDropped * wave.power();
  while (!waves.empty() && (allowance -= waves.back().power()) >= 0) waves.pop_back();
}

Vec2<int> place_in_tile(const Vec2d& position, double tile, const Vec2<int>& shift) {
  const auto fixed = [&](double metres) {
    return static_cast<int>(static_cast<std::int64_t>(std::fmod(metres / tile, 1) * 0x1p32));
  };
  return {wrapping_sum(fixed(position.x), shift.x), wrapping_sum(fixed(position.y), shift.y)};
}

// Of a wave whose height is amplitude times the sine of its phase.
Vec2f sine_phasor(float amplitude, float turns) {
  const SinCos<float> phase = sincos_turns(turns);
  return Vec2f{phase.sin, -phase.cos} * amplitude;
}

PassingWave<float> passing(const GerstnerWave& wave, float gain, double period) {
  return {sine_phasor(wave.amplitude * gain, wave.phase), wave.direction * (2 * kPi * wave.waves_per_metre),
          static_cast<float>(kTurn / period), wave.horizontal_amplitude / max(wave.amplitude, 1e-9f)};
}

HullResponse<double> in_doubles(const HullResponse<float>& response) {
  return {convert<double>(response.shift), convert<double>(response.slope), response.entry_speed};
}

// As linear waves, whose sum is limited by the depth.
HullResponse<double> response_to_shore_waves(const HullOscillators& hull, const CoastField& coast, float depth,
                                             float gain) {
  const float handover = coast.handover(depth);
  if (handover == 0) return {};
  std::vector<PassingWave<float>> waves;
  Vec2f sum{};
  coast.for_each_wave(Vec2f{}, [&](const ShoreWave& wave, const Quad<float>& node) {
    constexpr float kLeastRelativeDepth = 0.35f;  // which bounds the orbits, as the surf's own limits do; taste
    const Vec2f k = Vec2f{node.z, node.w} * (2 * kPi);
    waves.push_back({sine_phasor(handover * node.y * wave.amplitude, wave.phase + node.x), k, 2 * kPi * wave.frequency,
                     coast.choppiness * coth(max(sqrt(dot(k, k)) * depth, kLeastRelativeDepth))});
    sum = sum + waves.back().phasor;
  });
  gain *= CoastField::breaking_gain(sqrt(dot(sum, sum)) / coast.breaking_amplitude(depth));
  HullResponse<double> response{};
  for (PassingWave<float>& wave : waves) {
    wave.phasor = wave.phasor * gain;
    response = response + in_doubles(hull.response_to(wave));
  }
  return response;
}

// A hull is small beside a group's window, which is taken at its centre.
HullResponse<double> response_to_focused_waves(const HullOscillators& hull, const FocusedWaves::Placed& placed,
                                               float depth) {
  HullResponse<double> response{};
  for (const FocusedGroup& group : placed.groups) {
    const float gain = group.window(Vec2f{}, depth).value;
    for (int w = group.first; gain > 0 && w < group.first + group.count; ++w) {
      const GerstnerWave& wave = placed.waves[w];
      response = response + in_doubles(hull.response_to(passing(wave, gain, placed.periods[w])));
    }
  }
  return response;
}

}  // namespace

HullDynamics::HullDynamics(const Ocean& ocean)
    : sea_(ocean.sea), focused_(ocean.focused), layout_(*device_, {ocean.sea, ocean.coast}) {}

HullDynamics::WaveTable::WaveTable(const Sea& sea) {
  const Dispersion orbits{0, sea.depth};
  for (const Cascade& cascade : sea.cascades) {
    std::vector<TravellingWave> waves = travelling_waves(cascade, sea.resolution);
    drop_weakest(waves);
    std::ranges::stable_sort(waves, {}, [](const TravellingWave& wave) { return dot(wave.periods, wave.periods); });
    waves.resize((waves.size() + kHullSums - 1) / kHullSums * kHullSums, {{}, {1, 0}, 1});
    CascadeWaves& table = cascades.emplace_back(CascadeWaves{static_cast<int>(numbers.size()), {}});
    for (const TravellingWave& wave : waves) {
      const double wave_number = wave.periods_in_tile() * kTurn / cascade.band.tile;
      if (numbers.size() % kHullSums == 0) table.wave_numbers.push_back(wave_number);
      amplitudes.push_back({static_cast<float>(wave.phasor.x), static_cast<float>(wave.phasor.y),
                            static_cast<float>(sea.choppiness * orbits.orbit_ratio(wave_number)),
                            static_cast<float>(wave.cycles * kTurn / sea.repeat_period)});
      numbers.push_back({(wave.periods.x & 0xFFFF) + wave.periods.y * 65536, wave.cycles});
    }
  }
}

void HullDynamics::add_cascades(const WaveTable& table, double weight, std::span<const DynamicHull> hulls,
                                std::vector<HullInCascade> jobs, double time, std::span<HullResponse<double>> results) {
  const std::size_t cascade_count = table.cascades.size();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto& [first, runs] = table.cascades[i % cascade_count];
    jobs[i].first = first;
    jobs[i].count =
        kHullSums *
        static_cast<int>(std::ranges::upper_bound(runs, hulls[i / cascade_count].highest_wave_number()) - runs.begin());
    jobs[i].main_weight *= static_cast<float>(weight);
    jobs[i].other_weight *= static_cast<float>(weight);
  }
  std::vector<Quad<float>> sums(2 * jobs.size() * kHullSums);
  device_->run(SumHullResponses{table.amplitudes.data(), table.numbers.data(), jobs.data(),
                                static_cast<int>(jobs.size()), cycle_position(sea_->clock(time), sea_->repeat_period),
                                sums.data()});
  device_->wait();
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    HullResponse<double>& sum = results[job / cascade_count];
    for (std::size_t item = 2 * job * kHullSums; item < (2 * job + 1) * kHullSums; ++item) {
      const Quad<float>& tilt = sums[item + kHullSums];
      sum = sum + in_doubles({xyz(sums[item]), {tilt.x, tilt.y}, tilt.z});
    }
  }
}

std::vector<HullResponse<double>> HullDynamics::responses(std::span<const DynamicHull> hulls, double time) {
  std::vector<HullResponse<double>> results(hulls.size());
  std::vector<HullInCascade> jobs;
  const Sea& sea = *layout_.sea_at_time(time);
  for (std::size_t i = 0; i < hulls.size(); ++i) {
    const HullOscillators hull = hulls[i].oscillators();
    const Vec2d centre = hulls[i].centre();
    const WaveField field = layout_.field_around(centre, time);
    const float mask = field.mask.cells != nullptr ? field.mask.at(Vec2f{}).value : 1;
    const Surf<float> surf{{}, field.coast.is_on ? -field.coast.ground.height(Vec2f{}) : 0, 0};
    HullResponse<double>& sum = results[i];
    if (field.coast.is_on) sum = response_to_shore_waves(hull, field.coast, surf.depth, mask);
    for (int w = 0; w < field.gerstner_count; ++w) {
      sum = sum + in_doubles(hull.response_to(
                      passing(field.gerstner_waves[w], mask * field.gerstner_gain(w, surf), sea.trochoids[w].period)));
    }
    if (focused_)
      sum = sum + response_to_focused_waves(hull, focused_->around(centre, time, false), field.depth_or_deep(surf));
    for (int c = 0; c < field.maps.cascade_count; ++c) {
      const Cascade& cascade = sea.cascades[c];
      const TileCopies<float> copies = field.placements[c].copies(Vec2f{});
      const float gain = mask * field.cascade_gain(c, surf);
      sum.shift.y += square(gain) * cascade.mean_rise;
      jobs.push_back({hull, 0, 0, static_cast<float>(kTurn / cascade.band.tile),
                      place_in_tile(centre, cascade.band.tile, copies.main_shift),
                      place_in_tile(centre, cascade.band.tile, copies.other_shift), gain * copies.main_weight,
                      gain * copies.other_weight});
    }
  }

  // The response is linear, so that to a keyed sea is the blend of those to its nodes.
  const auto add = [&](long node, const Sea& steady, double weight) {
    add_cascades(tables_.get(node, [&] { return WaveTable(steady); }), weight, hulls, jobs, time, results);
  };
  add(sea.nodes.first, sea.keyed ? *sea.nodes.from : sea, 1 - sea.nodes.weight);
  if (sea.nodes.weight > 0) add(sea.nodes.first + 1, *sea.nodes.to, sea.nodes.weight);
  return results;
}

}  // namespace spindrift
