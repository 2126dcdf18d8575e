#include "host/sea/sea.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/scene/scene.h"
#include "host/sea/bands.h"
#include "host/sea/cascade.h"
#include "host/sea/dispersion.h"
#include "host/sea/modes.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {
namespace {

// 97 days. The highest frequency that a scene can hold then still fits 31 bits.
constexpr double kMaxRepeatPeriod = 0x1p23;

constexpr double kLeastRipples = 0.0005;  // of mean square slope; taste

// The mean square slope of a clean sea.
double cox_munk_variance(double wind) {
  constexpr double kInCalm = 0.003;          // measured: Cox and Munk 1954
  constexpr double kPerWindSpeed = 0.00512;  // s/m; measured: likewise
  return kInCalm + kPerWindSpeed * wind;
}

constexpr double kFlatCascade = 1e-14;  // m^2

std::vector<Band> bands_in(const Sea& sea) {
  std::vector<Band> bands(sea.cascades.size());
  std::ranges::transform(sea.cascades, bands.begin(), &Cascade::band);
  return bands;
}

std::vector<Cascade> make_cascades(const SceneDescription& scene, double repeat_period, const Sea* layout) {
  const std::vector<Band> bands = layout != nullptr ? bands_in(*layout) : plan_bands(scene);
  if (bands.empty()) return {};
  std::vector<double> tiles(bands.size());
  std::ranges::transform(bands, tiles.begin(), &Band::tile);
  const Dispersion dispersion = dispersion_of(scene);
  const ModeSource source(make_spectra(scene), tiles, scene.sea.resolution, dispersion, scene.sea.seed);

  std::vector<Cascade> cascades;
  for (const Band& band : bands) {
    const std::size_t levels = layout != nullptr ? layout->cascades[cascades.size()].mip_slope_covariances.size() : 0;
    Cascade cascade =
        make_cascade(source, band, {scene.sea.resolution, scene.sea.choppiness, dispersion, repeat_period, levels});
    if (cascade.height_variance > kFlatCascade || scene.sea_tracks) cascades.push_back(std::move(cascade));
  }
  return cascades;
}

// What a filter 2^octave metres wide removes from a cascade. The level past the last is empty.
Vec3d removed_slopes(const Cascade& cascade, int resolution, double octave) {
  const auto kept = [&](std::size_t level) {
    if (level >= cascade.mip_slope_covariances.size()) return Vec3d{};
    return Vec3d{cascade.mip_slope_covariances[level].xx, cascade.mip_slope_covariances[level].zz,
                 cascade.mip_slope_covariances[level].xz};
  };
  const double lod = std::max(octave - std::log2(cascade.band.tile / resolution), 0.0);
  const auto fine = static_cast<std::size_t>(lod);
  return kept(0) - mix(kept(fine), kept(fine + 1), lod - std::floor(lod));
}

std::vector<Quad<float>> roughness_table(const Sea& sea, double ripples) {
  std::vector<Quad<float>> table;
  for (int entry = 0; entry < kRoughnessEntries; ++entry) {
    const double octave =
        kRoughnessFirstOctave + static_cast<double>(kRoughnessOctaves) * entry / (kRoughnessEntries - 1);
    Vec3d sum{ripples / 2, ripples / 2, 0};
    if (sea.capillary_gain > 0) {
      // Those that the filter keeps are no longer roughness.
      const auto removed = [&](double at) { return removed_slopes(sea.cascades.back(), sea.resolution, at); };
      const Vec3d kept = removed(kRoughnessOctaves) - removed(octave + std::log2(kCapillaryShrink));
      const double left = std::max(ripples - square(sea.capillary_gain) * (kept.x + kept.y), kLeastRipples / 4);
      sum = {left / 2, left / 2, 0};
    }
    double patchy = sum.x + sum.y;
    for (const Cascade& cascade : sea.cascades) {
      const Vec3d removed = removed_slopes(cascade, sea.resolution, octave);
      sum = sum + removed;
      patchy += patchy_share(cascade) * (removed.x + removed.y);
    }
    const Vec3f entry_value = convert<float>(sum);
    table.push_back({entry_value.x, entry_value.y, entry_value.z, static_cast<float>(patchy / (sum.x + sum.y))});
  }
  return table;
}

void add_statistics(Sea& sea, double wind) {
  double height_variance = 0;
  double resolved_slopes = 0;
  double mean_rise = 0;
  double crest_moment = 0;
  std::array<double, kFieldCount> at_texels{};
  for (const Cascade& cascade : sea.cascades) {
    height_variance += cascade.height_variance;
    mean_rise += cascade.mean_rise;
    crest_moment += cascade.crest_moment;
    resolved_slopes += cascade.mip_slope_covariances.front().xx + cascade.mip_slope_covariances.front().zz;
    for (int field = 0; field < kFieldCount; ++field) at_texels[field] += cascade.variances[field];
  }
  sea.highest = kRangeInSigmas * std::sqrt(at_texels[kHeight]) + mean_rise;
  sea.max_horizontal_displacement =
      kRangeInSigmas * std::sqrt(std::max(at_texels[kDisplacementX], at_texels[kDisplacementZ]));
  sea.max_slope = kRangeInSigmas * std::sqrt(at_texels[kSlopeX] + at_texels[kSlopeZ]);
  sea.max_stretch =
      kRangeInSigmas * std::sqrt(std::max(at_texels[kStretchX], at_texels[kStretchZ]) + at_texels[kShear]);
  for (const Trochoid& wave : sea.trochoids) {
    height_variance += 0.5 * square(wave.amplitude);
    resolved_slopes += 0.5 * square(wave.amplitude * kTurn / wave.wavelength);
    crest_moment += 0.5 * square(wave.amplitude) * kTurn / wave.wavelength;
    sea.highest += wave.amplitude;
    sea.max_horizontal_displacement += wave.horizontal_amplitude;
    sea.max_slope += wave.amplitude * kTurn / wave.wavelength;
    sea.max_stretch += wave.horizontal_amplitude * kTurn / wave.wavelength;
  }
  const double ripples = ripple_variance(wind, resolved_slopes);
  sea.height_deviation = std::sqrt(height_variance);
  sea.mean_square_slope = resolved_slopes + ripples;
  sea.narrowness = crest_moment / std::max(std::sqrt(height_variance * sea.mean_square_slope), 1e-30);
  sea.glitter_variance = std::max(cox_munk_variance(wind) - sea.mean_square_slope, 0.0);
  if (sea.has_gusts && is_ripple_cascade(sea.cascades.back()) && sea.cascades.back().height_variance > kFlatCascade) {
    const Covariance<double>& finest = sea.cascades.back().mip_slope_covariances.front();
    sea.capillary_gain = std::sqrt(ripples / (finest.xx + finest.zz));
  }
  sea.roughness = roughness_table(sea, ripples);
  sea.slopes = {sea.roughness.back().x, sea.roughness.back().y, sea.roughness.back().z};
  for (const Trochoid& wave : sea.trochoids) {
    sea.slopes = sea.slopes + outer_product(convert<float>(wave.direction),
                                            static_cast<float>(0.5 * square(wave.amplitude * kTurn / wave.wavelength)));
  }
}

}  // namespace

// A share of what Cox and Munk 1954 measured beyond the cascades. All of it, as smooth roughness, would wash out the
// mirrored sky.
double ripple_variance(double wind, double resolved) {
  constexpr double kShare = 0.25;  // taste
  return std::max(kLeastRipples, kShare * (cox_munk_variance(wind) - resolved));
}

double Sea::clock(double time) const {
  if (!loops) return time;
  const double within = std::round((time - repeat_period * std::floor(time / repeat_period)) * 0x1p24) * 0x1p-24;
  return within > repeat_period - 0x1p-24 ? 0 : within;
}

std::vector<Band> plan_bands(const SceneDescription& scene) {
  std::optional<SceneDescription> extremes;
  if (scene.sea_tracks) extremes.emplace(scene).take_extremes();
  const std::vector<Spectrum> spectra = make_spectra(extremes ? *extremes : scene);
  if (spectra.empty()) return {};
  return partition_wave_numbers(scene.sea.tiles.empty() ? choose_tiles(spectra, dispersion_of(scene)) : scene.sea.tiles,
                                scene.sea.resolution);
}

Sea make_steady_sea(const SceneDescription& scene, const Sea* layout) {
  Sea sea{};
  sea.resolution = scene.sea.resolution;
  sea.choppiness = scene.sea.choppiness;
  sea.repeat_period = scene.time.loop.value_or(kMaxRepeatPeriod);
  sea.loops = scene.time.loop.has_value();
  sea.depth = scene.sea.depth;
  sea.mask = scene.sea.mask;
  sea.cascades = make_cascades(scene, sea.repeat_period, layout);
  sea.trochoids = make_trochoids(scene);
  sea.seed = scene.sea.seed;
  sea.wind = scene.wind;
  sea.wind_track = scene.wind_track();
  sea.hides_tiles = !scene.sea.repeat && !sea.cascades.empty();
  sea.has_gusts = layout != nullptr ? layout->has_gusts : sea.hides_tiles && scene.wind.speed > 0;
  add_statistics(sea, scene.wind.speed);
  // Only the first few are refracted toward the shore.
  if (scene.has_slopes()) std::ranges::stable_sort(sea.trochoids, std::greater<>(), &Trochoid::amplitude);
  return sea;
}

}  // namespace spindrift
