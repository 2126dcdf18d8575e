#include "host/coast/coast.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <span>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/coast/island.h"
#include "host/coast/refraction.h"
#include "host/coast/terrain.h"
#include "host/coast/wave_trains.h"
#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/sea.h"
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

// The first cascade, and any other whose waves are all long enough to shoal well before they break.
int count_long_cascades(const Sea& sea) {
  constexpr double kMinShoalingWavelength = 15;  // m; taste
  const auto count = std::ranges::count_if(
      sea.cascades, [](const Cascade& c) { return kTurn / c.band.highest > kMinShoalingWavelength; });
  return static_cast<int>(sea.cascades.empty() ? 0 : std::max<long>(count, 1));
}

std::vector<Trochoid> pick_shore_waves(const SceneDescription& scene, const Sea& sea, CoastField& field) {
  field.long_gerstner_waves = std::min(
      static_cast<int>(std::ranges::count_if(sea.trochoids, [](const Trochoid& w) { return w.amplitude > 1e-4; })),
      kMaxShoalingGerstnerWaves);
  std::vector<Trochoid> waves(sea.trochoids.begin(), sea.trochoids.begin() + field.long_gerstner_waves);
  field.long_cascades = count_long_cascades(sea);
  if (field.long_cascades == 0) return waves;
  const double max_frequency = dispersion_of(scene).frequency(sea.cascades[field.long_cascades - 1].band.highest);
  std::ranges::copy(sample_wave_trains(scene, max_frequency, sea.repeat_period, kMaxShoreWaveTrains),
                    std::back_inserter(waves));
  return waves;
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

Coast make_coast(const SceneDescription& scene, const Sea& sea) {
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

  CoastField field{};
  field.is_on = true;
  const bool is_flat = std::holds_alternative<FlatBed>(scene.seabed->shape);
  const std::vector<Trochoid> waves = is_flat ? std::vector<Trochoid>() : pick_shore_waves(scene, sea, field);
  depth_limit_short_waves(sea, is_flat ? kFlatBedHeightLimit : kSlopingBedHeightLimit, field);

  const double wavelength = typical_wavelength(waves);
  const double height = std::max(combined_height(waves), 1e-3);
  const double open_depth = scene.sea.depth.value_or(std::max(wavelength, least_open_depth(scene)));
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

  Coast coast{Terrain(*scene.seabed, open_depth), waves, {}, field};
  if (!waves.empty()) coast.refraction = solve_refraction(coast.terrain, waves, dispersion_of(scene), height);
  return coast;
}

std::size_t coast_bytes(const SceneDescription& scene) {
  if (!scene.has_slopes()) return 0;
  const std::size_t waves =
      kMaxShoreWaveTrains + std::min<std::size_t>(make_trochoids(scene).size(), kMaxShoalingGerstnerWaves);
  if (std::holds_alternative<Beach>(scene.seabed->shape)) return waves * kBeachNodes * sizeof(Quad<float>);
  const auto* map = std::get_if<HeightMap>(&scene.seabed->shape);
  const std::size_t cells = map != nullptr ? map->metres->levels.size() : square(kIslandMapSide);
  // A grid is rounded up to whole cells.
  return (cells + waves * square(kMapNodesPerSide + 8)) * sizeof(Quad<float>);
}

}  // namespace spindrift
