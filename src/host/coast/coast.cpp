#include "host/coast/coast.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/coast/island.h"
#include "host/coast/refraction.h"
#include "host/coast/terrain.h"
#include "host/coast/wave_trains.h"
#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/keyed_sea.h"  // IWYU pragma: keep
#include "host/sea/sea.h"
#include "host/sea/sea_timeline.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

constexpr int kMaxShoreWaveTrains = 24;        // taste
constexpr int kMaxShoalingGerstnerWaves = 16;  // taste
constexpr int kMostTrainSets = 4;              // taste

// The first cascade, and any other whose waves are all long enough to shoal well before they break.
int count_long_cascades(const Sea& sea) {
  constexpr double kMinShoalingWavelength = 15;  // m; taste
  const auto count = std::ranges::count_if(
      sea.cascades, [](const Cascade& c) { return kTurn / c.band.highest > kMinShoalingWavelength; });
  return static_cast<int>(sea.cascades.empty() ? 0 : std::max<long>(count, 1));
}

double significant_wave_height(std::span<const Trochoid> waves) {
  double power = 0;
  for (const Trochoid& wave : waves) power += square(wave.amplitude);
  return std::sqrt(8 * power);
}

// A regular wave's own height, or the significant height of many.
double combined_height(std::span<const Trochoid> waves) {
  double sum = 0;
  for (const Trochoid& wave : waves) sum += wave.amplitude;
  return std::min(2 * sum, significant_wave_height(waves));
}

double breaker_height(std::span<const Trochoid> waves) { return std::max(combined_height(waves), 1e-3); }

// The mean wavelength, weighted by energy times wavelength.
double typical_wavelength(std::span<const Trochoid> waves) {
  Vec2d sums{0, 1e-30};
  for (const Trochoid& wave : waves)
    sums = sums + Vec2d{wave.wavelength, 1} * (square(wave.amplitude) * wave.wavelength);
  return sums.x / sums.y;
}

// Short waves do not shoal. Their height is only limited to a fraction of the depth.
void depth_limit_short_waves(const Sea& sea, double max_height_per_depth, CoastField& field) {
  const auto per_depth = [&](double height) {
    return static_cast<float>(max_height_per_depth / std::max(height, 1e-6));
  };
  double variance = 0;
  field.roller_cascade = -1;
  for (int c = static_cast<int>(sea.cascades.size()) - 1; c >= field.long_cascades; --c) {
    variance += sea.cascades[c].height_variance;
    field.gain_per_depth[c] = per_depth(4 * std::sqrt(variance));
    constexpr double kRollerWaveNumber = kTurn / 1.5;  // rad/m; taste: the scale of the bumps on a breaker's roller
    constexpr int kMinRollerBand = 1;  // rad/m; taste: a cascade with longer waves is too coarse for them
    if (sea.cascades[c].band.lowest < kRollerWaveNumber && sea.cascades[c].band.highest > kRollerWaveNumber &&
        sea.cascades[c].band.lowest > kMinRollerBand)
      field.roller_cascade = c;
  }
  field.gerstner_gain_per_depth =
      per_depth(combined_height(std::span(sea.trochoids).subspan(field.long_gerstner_waves)));
}

// `field` already says how many cascades and Gerstner waves are long.
void set_constants(const Sea& sea, std::span<const Trochoid> waves, bool is_flat, double open_depth,
                   CoastField& field) {
  // Taste: limits on the significant height of the waves that do not shoal, over the depth.
  constexpr double kFlatBedHeightLimit = 0.7;
  constexpr double kSlopingBedHeightLimit = 0.3;
  // Taste: the depths between which the cascades hand over to the shore waves.
  constexpr double kOpenDepthInWavelengths = 0.5;  // where waves begin to feel the bottom
  constexpr int kOpenDepthInHeights = 6;
  constexpr float kShoreOverOpenDepth = 0.66f;
  // Taste: bounds on breaking waves.
  constexpr double kSwashAmplitude = 0.48;     // of the swash's height
  constexpr double kMaxAmplitude = 1.6;        // of the offshore height
  constexpr int kWavelengthOverExcursion = 6;  // with the wavelength at the depth of breaking

  depth_limit_short_waves(sea, is_flat ? kFlatBedHeightLimit : kSlopingBedHeightLimit, field);
  const double wavelength = typical_wavelength(waves);
  const double height = breaker_height(waves);
  field.open_depth = static_cast<float>(
      std::min(std::max(kOpenDepthInWavelengths * wavelength, kOpenDepthInHeights * height), 0.999 * open_depth));
  field.shore_depth = kShoreOverOpenDepth * field.open_depth;
  field.swash = static_cast<float>(kSwashAmplitude * kSwashFraction * height);
  field.max_amplitude = static_cast<float>(kMaxAmplitude * height);
  field.excursion_scale =
      static_cast<float>(std::sqrt(kTurn * wavelength / kBreakingAmplitude) / kWavelengthOverExcursion);
  field.choppiness = static_cast<float>(sea.choppiness);
  field.irregularity = static_cast<float>(height / std::max(significant_wave_height(waves), height));
  field.wave_count = static_cast<int>(waves.size());
}

// Scales the trains of each set to its share of the variance of the long cascades. `share_of` takes a set's number.
template <class Share>
void share_variance(const Sea& sea, std::span<const std::size_t> set_ends, const Share& share_of, ShoreWaves& shore) {
  double variance = 0;
  for (int c = 0; c < shore.constants.long_cascades; ++c) variance += sea.cascades[c].height_variance;
  // A calm has no trains, and leaves its share to its neighbour.
  std::vector<std::span<Trochoid>> sets;
  double total = 1e-30;
  std::size_t first = shore.constants.long_gerstner_waves;
  for (const std::size_t end : set_ends) {
    if (end > first) total += share_of(sets.size());
    sets.push_back(std::span(shore.waves).subspan(first, end - first));
    first = end;
  }
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const double height = significant_wave_height(sets[i]);
    for (Trochoid& wave : sets[i]) wave.amplitude *= 4 * std::sqrt(variance * share_of(i) / total) / height;
  }
}

int train_set_count(const SeaTimeline& timeline) {
  return static_cast<int>(std::min<long>(timeline.last_node() + 1, kMostTrainSets));
}

struct PickedWaves {
  ShoreWaves shore;
  std::vector<double> heights;  // see solve_refraction
  std::vector<std::size_t> set_ends;

  void add_set(const SceneDescription& scene, const Sea& sea, int count) {
    const CoastField& field = shore.constants;
    const double highest = dispersion_of(scene).frequency(sea.cascades[field.long_cascades - 1].band.highest);
    std::vector<Trochoid> together(shore.waves.begin(), shore.waves.begin() + field.long_gerstner_waves);
    for (const Trochoid& train : sample_wave_trains(scene, highest, sea.repeat_period, count))
      shore.waves.push_back(together.emplace_back(train));
    heights.resize(shore.waves.size(), breaker_height(together));
    set_ends.push_back(shore.waves.size());
  }
};

PickedWaves pick_shore_waves(const SceneDescription& scene, const Sea& sea) {
  PickedWaves picked{};
  CoastField& field = picked.shore.constants;
  field.long_gerstner_waves = std::min(
      static_cast<int>(std::ranges::count_if(sea.trochoids, [](const Trochoid& w) { return w.amplitude > 1e-4; })),
      kMaxShoalingGerstnerWaves);
  picked.shore.waves.assign(sea.trochoids.begin(), sea.trochoids.begin() + field.long_gerstner_waves);
  picked.heights.resize(field.long_gerstner_waves);
  field.long_cascades = count_long_cascades(sea);
  if (field.long_cascades > 0 && !sea.keyed) picked.add_set(scene, sea, kMaxShoreWaveTrains);
  if (field.long_cascades > 0 && sea.keyed) {
    const SeaTimeline& timeline = sea.keyed->timeline();
    const int count = train_set_count(timeline);
    for (int set = 0; set < count; ++set) {
      SceneDescription then = scene.at(timeline.time_of(timeline.last_node() * set / std::max(count - 1, 1)));
      then.sea.seed += set;  // sets must be independent, for their variances to add
      picked.add_set(then, sea, kMaxShoreWaveTrains / std::min(count, 2));
    }
    share_variance(
        sea, picked.set_ends, [](std::size_t /*set*/) { return 1.0; }, picked.shore);
  }
  std::fill_n(picked.heights.begin(), field.long_gerstner_waves, breaker_height(picked.shore.waves));
  return picked;
}

}  // namespace

double least_open_depth(const SceneDescription& scene) {
  constexpr double kInvisibleDepth = 200;  // m; taste: no sea water shows a bottom this deep
  return scene.sea.depth.value_or(kInvisibleDepth);
}

DisplacementBounds Coast::displacement_bounds_at(double depth, const DisplacementBounds& open) const {
  if (terrain.is_flat()) return open;
  const double water_depth = std::max(depth, 0.0);
  const double amplitude =
      std::clamp<double>(kBreakingAmplitude * water_depth, constants.swash, constants.max_amplitude);
  // Taste: an upper bound on the waves that are only depth-limited.
  constexpr double kShortWavesPerDepth = 1.2;
  constexpr double kShortWavesMargin = 0.1;  // m
  const double short_waves = kShortWavesPerDepth * water_depth + kShortWavesMargin;
  return {kCrestGain * amplitude + std::min(open.highest, short_waves),
          constants.excursion_scale * std::sqrt(amplitude) +
              std::min(open.max_horizontal_displacement, short_waves * constants.choppiness)};
}

ShoreWaves Coast::waves_in(const Sea& sea) const {
  ShoreWaves present{waves, constants};
  if (!sea.keyed) return present;
  const auto last = static_cast<double>(std::max(sea.keyed->timeline().last_node(), 1L));
  const double place =
      (static_cast<double>(sea.nodes.first) + sea.nodes.weight) / last * (static_cast<double>(set_ends.size()) - 1);
  const auto share_of = [&](std::size_t set) {
    return square(std::max(1 - std::abs(place - static_cast<double>(set)), 0.0));
  };
  share_variance(sea, set_ends, share_of, present);
  set_constants(sea, present.waves, terrain.is_flat(), open_depth, present.constants);
  return present;
}

Coast make_coast(const SceneDescription& scene, const Sea& sea) {
  const bool is_flat = std::holds_alternative<FlatBed>(scene.seabed->shape);
  auto [shore, heights, set_ends] = is_flat ? PickedWaves{} : pick_shore_waves(scene, sea);
  shore.constants.is_on = true;
  const double open_depth =
      scene.sea.depth.value_or(std::max(typical_wavelength(shore.waves), least_open_depth(scene)));
  set_constants(sea, shore.waves, is_flat, open_depth, shore.constants);
  Coast coast{std::move(shore), Terrain(*scene.seabed, open_depth), {}, open_depth, std::move(set_ends)};
  if (!coast.waves.empty())
    coast.refraction = solve_refraction(coast.terrain, coast.waves, dispersion_of(scene), heights);
  return coast;
}

std::size_t coast_bytes(const SceneDescription& scene) {
  if (!scene.has_slopes()) return 0;
  const std::size_t waves = (scene.sea_tracks ? kMostTrainSets / 2 : 1) * kMaxShoreWaveTrains +
                            std::min<std::size_t>(make_trochoids(scene).size(), kMaxShoalingGerstnerWaves);
  if (std::holds_alternative<Beach>(scene.seabed->shape)) return waves * kBeachNodes * sizeof(Quad<float>);
  const auto* map = std::get_if<HeightMap>(&scene.seabed->shape);
  const std::size_t cells = map != nullptr ? map->metres->levels.size() : square(kIslandMapSide);
  // A grid is rounded up to whole cells.
  return (cells + waves * square(kMapNodesPerSide + 8)) * sizeof(Quad<float>);
}

}  // namespace spindrift
