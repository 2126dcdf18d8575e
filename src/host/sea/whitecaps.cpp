#include "host/sea/whitecaps.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/sea.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/noise.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {
namespace {

// Variance by frequency in rad/s, in bins an eighth of an octave wide.
using Histogram = std::map<double, double>;

struct FoamCandidate {
  FoamLayer layer;
  Histogram histogram;
  double variance = 0;
  Vec2d velocity_sum{};  // phase velocities, weighted by variance
};

// In metres. Much shorter waves ride on the breakers, and make no whitecaps of their own.
double min_breaking_wavelength(double wind) {
  constexpr double kLengthPerWindSquared = 0.012;  // s^2/m; taste
  constexpr double kMinLength = 2.0;               // m; taste
  return std::max(kLengthPerWindSquared * square(wind), kMinLength);
}

// A cascade's surface compression, with each mode weighted by how likely it is to break.
FoamCandidate weighted_compression(const Cascade& cascade, int index, const SceneDescription& scene, int size,
                                   double repeat_period) {
  constexpr double kShortWaveBias = 0.4;     // exponent of the wave number; taste
  constexpr double kIsotropicWeight = 0.12;  // taste
  constexpr int kMaxRolloff = 9;             // e-folds, past which a mode is left out; taste
  const int resolution = scene.sea.resolution;
  const double cutoff_wavelength = min_breaking_wavelength(scene.wind.speed);
  // Waves along the principal axis of slope break most, so whitecaps lie along the crests.
  const Covariance<double>& slopes = cascade.mip_slope_covariances.front();
  const double angle = 0.5 * std::atan2(2 * slopes.xz, slopes.xx - slopes.zz);
  const Vec2d principal_axis{std::cos(angle), std::sin(angle)};
  FoamCandidate result{{index,
                        0,
                        {},
                        std::vector<ModeAmplitudes>(modes_per_field(size)),
                        std::vector<ModeNumbers>(modes_per_field(size))},
                       {}};
  for (int j = 1 - size / 2; j < size / 2; ++j) {
    for (int i = 0; i < size / 2; ++i) {
      const int source = (j + resolution) % resolution * (resolution / 2 + 1) + i;
      if (cascade.numbers[source].y == 0) continue;
      const double waves_per_metre = std::sqrt(i * i + j * j) / cascade.band.tile;
      const double rolloff = square(waves_per_metre * cutoff_wavelength);
      if (rolloff > kMaxRolloff) continue;
      const double alignment = square(dot(Vec2{i, j}, principal_axis)) / (i * i + j * j);
      // Short waves break more often than long ones as steep, so most whitecaps are small.
      const double breaking_weight = std::pow(waves_per_metre, kShortWaveBias) * std::exp(-rolloff) *
                                     (kIsotropicWeight + square(alignment) * alignment);
      const auto gain = static_cast<float>(kTurn * waves_per_metre * breaking_weight);
      const ModeAmplitudes& h0 = cascade.amplitudes[source];
      const int target = (j + size) % size * (size / 2 + 1) + i;
      result.layer.amplitudes[target] = {h0.x * gain, h0.y * gain, h0.z * gain, h0.w * gain};
      result.layer.numbers[target] = cascade.numbers[source];
      const double power =
          square<double>(gain) * (square(h0.x) + square(h0.y) + square(h0.z) + square(h0.w)) * (i == 0 ? 1 : 2);
      result.histogram[std::exp2(std::round(8 * std::log2(cascade.numbers[source].y * kTurn / repeat_period)) / 8)] +=
          power;
      result.variance += power;
      const double forward = square(h0.x) + square(h0.y);
      const double backward = square(h0.z) + square(h0.w);
      const double phase_speed = cascade.numbers[source].y / (repeat_period * waves_per_metre);
      result.velocity_sum =
          result.velocity_sum + Vec2{i, j} * (power * phase_speed * (forward - backward) /
                                              ((forward + backward + 1e-300) * std::sqrt(i * i + j * j)));
    }
  }
  return result;
}

constexpr int kPoints = 4096;  // antithetic pairs
using Variates = std::array<Vec2f, kPoints>;

// The same for every sea, so they are drawn once.
const Variates& variates_of(int bin) {
  static std::mutex mutex;
  static std::map<int, Variates> drawn;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = drawn.try_emplace(bin);
  for (int point = 0; is_new && point < kPoints; ++point)
    entry->second[point] = normal_pair(hash_combine(hash_combine(0, point), bin));
  return entry->second;
}

// Monte Carlo samples, sorted, of the maximum of compression less its age penalty, for a Gaussian process with this
// spectrum.
std::vector<float> simulate_breaking(const FoamCandidate& candidate, const Whitecaps& whitecaps) {
  const int slots = whitecaps.lattice_slots + 1;
  const auto age = [&](int slot) { return std::max(slot - 0.5, 0.0) * whitecaps.step; };
  std::vector<float> penalties(slots);
  for (int slot = 0; slot < slots; ++slot) penalties[slot] = whitecaps.age_penalty(age(slot));
  std::vector<Vec2f> phasors;
  for (const auto& [frequency, power] : candidate.histogram) {
    for (int slot = 0; slot < slots; ++slot)
      phasors.push_back(convert<float>(Vec2d{std::cos(frequency * age(slot)), std::sin(frequency * age(slot))} *
                                       std::sqrt(power / candidate.variance)));
  }
  std::vector<const Variates*> variates(candidate.histogram.size());
  for (int bin = 0; bin < std::ssize(variates); ++bin) variates[bin] = &variates_of(bin);
  std::vector<float> maxima(std::size_t{2} * kPoints, -kNoiseRange);
  tbb::parallel_for(0, kPoints, [&](int point) {
    std::array<float, kMaxFoamSlots> compression{};
    for (int bin = 0; bin < std::ssize(variates); ++bin) {
      for (int slot = 0; slot < slots; ++slot)
        compression[slot] += dot((*variates[bin])[point], phasors[bin * slots + slot]);
    }
    for (int slot = 0; slot < slots; ++slot) {
      maxima[point] = max(maxima[point], compression[slot] - penalties[slot]);
      maxima[kPoints + point] = max(maxima[kPoints + point], -compression[slot] - penalties[slot]);
    }
  });
  std::ranges::sort(maxima);
  return maxima;
}

Quantiles sample_quantiles(const std::vector<float>& sorted) {
  Quantiles quantiles{};
  for (int i = 0; i < std::ssize(quantiles); ++i)
    quantiles[i] = sorted[static_cast<std::size_t>(normal_cdf(to_float(i) - 2.5f) * static_cast<float>(sorted.size()))];
  return quantiles;
}

}  // namespace

float Whitecaps::age_penalty(double age) const {
  // Taste: a fast exponential decay, then a slow linear one.
  constexpr double kFastDecay = 0.75;     // standard deviations
  constexpr double kFastDecayTime = 0.4;  // lifetimes
  constexpr double kSlowDecay = 0.3;      // standard deviations per lifetime
  const double window = (lattice_slots - 1) * step;
  return static_cast<float>(-kFastDecay * std::expm1(-age / (kFastDecayTime * lifetime)) +
                            kSlowDecay * age / lifetime) +
         2 * kNoiseRange * square(square(square(saturate(static_cast<float>(age / window))))) *
             square(static_cast<float>(age / window));
}

void Whitecaps::set_thresholds(double wind) {
  constexpr double kMaxStreakFraction = 0.55;  // of the coverage; taste
  constexpr float kStreakOnsetWind = 12.0f;    // m/s; fitted: to Beaufort force 7, at which streaks begin
  constexpr float kFullStreakWind = 22.0f;     // m/s; taste
  const double cover = whitecap_cover(wind, amount);
  const double streaks =
      kMaxStreakFraction * cover * smoothstep(kStreakOnsetWind, kFullStreakWind, static_cast<float>(wind));
  threshold = -normal_quantile((cover - streaks) / (1 - streaks)) * std::sqrt(1 + square(kLaceRange));
  streak_threshold = streaks > 1e-4 ? -normal_quantile(streaks) * std::sqrt(1 + square(kStreakRange)) : INFINITY;
  shortest_breaker = static_cast<float>(min_breaking_wavelength(wind));
}

double whitecap_cover(double wind, double amount) {
  constexpr double kCoefficient = 3.84e-6;  // for a wind in m/s; measured: Monahan and O'Muircheartaigh 1980
  constexpr double kExponent = 3.41;        // measured: Monahan and O'Muircheartaigh 1980
  // Taste: nothing breaks in light air, and the power law diverges in storms.
  constexpr float kOnsetWind = 3.2f;  // m/s
  constexpr float kFullWind = 5.0f;   // m/s
  constexpr double kMaxObservedCover = 0.8;
  constexpr double kMaxCover = 0.9;
  // Fitted: to the Beaufort scale. From force 9, driven foam whitens more of the sea than whitecaps alone.
  constexpr float kGale = 20, kStorm = 27, kDrivenFoam = 0.6f;
  const double driven = 1 + kDrivenFoam * smoothstep(kGale, kStorm, static_cast<float>(wind));
  const double observed = std::min(kCoefficient * std::pow(wind, kExponent) * driven, kMaxObservedCover);
  return std::min(observed * smoothstep(kOnsetWind, kFullWind, static_cast<float>(wind)) * amount, kMaxCover);
}

Whitecaps plan_whitecaps(const SceneDescription& scene) {
  // Taste: how finely foam is resolved in space and time.
  constexpr int kMaxFftSize = 256;
  constexpr double kHistoryWindow = 1.75;  // lifetimes
  constexpr double kPreferredStep = 0.25;  // s
  constexpr int kMinSteps = 6;             // in the window
  constexpr float kGustWeight = 0.2f;      // in the sum of layers, whose variance is 1; taste

  Whitecaps whitecaps;
  whitecaps.amount = scene.foam.amount;
  if (whitecap_cover(scene) < kLeastWhitecapCover) return whitecaps;
  whitecaps.size = std::min(scene.sea.resolution, kMaxFftSize);
  whitecaps.lifetime = scene.foam.lifetime;
  const double window = kHistoryWindow * scene.foam.lifetime;
  whitecaps.step = std::clamp(kPreferredStep, window / (kMaxFoamSlots - 2), window / kMinSteps);
  whitecaps.lattice_slots = static_cast<int>(std::lround(window / whitecaps.step)) + 1;
  if (const auto& loop = scene.time.loop) whitecaps.step = *loop / std::max(std::round(*loop / whitecaps.step), 1.0);
  whitecaps.gust_weight = scene.sea.repeat ? 0 : kGustWeight;
  return whitecaps;
}

void add_foam_layers(const SceneDescription& scene, const Sea& sea, bool keeps_all, Whitecaps& whitecaps) {
  constexpr double kMinLayerVariance = 0.06;  // of the strongest layer's; taste
  constexpr double kNegligible = 1e-12;

  std::vector<FoamCandidate> candidates(sea.cascades.size());
  tbb::parallel_for(0, static_cast<int>(candidates.size()), [&](int c) {
    candidates[c] = weighted_compression(sea.cascades[c], c, scene, whitecaps.size, sea.repeat_period);
  });
  std::ranges::sort(candidates, std::greater<>(), &FoamCandidate::variance);
  std::size_t count = std::min<std::size_t>(candidates.size(), kSteadyFoamLayers);
  while (count > 0 &&
         candidates[count - 1].variance <= std::max(kMinLayerVariance * candidates.front().variance, kNegligible))
    --count;
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) total += candidates[i].variance;

  if (!keeps_all) candidates.resize(count);
  for (FoamCandidate& candidate : candidates) {
    FoamLayer& layer = candidate.layer;
    if (whitecaps.layers.size() < count) {
      layer.weight = static_cast<float>(std::sqrt((1 - square(whitecaps.gust_weight)) * candidate.variance / total));
      whitecaps.crest_velocity = whitecaps.crest_velocity + candidate.velocity_sum * (1 / total);
      layer.quantiles = sample_quantiles(simulate_breaking(candidate, whitecaps));
    }
    const auto scale = static_cast<float>(1 / std::sqrt(std::max(candidate.variance, kNegligible)));
    for (ModeAmplitudes& h0 : layer.amplitudes) h0 = {h0.x * scale, h0.y * scale, h0.z * scale, h0.w * scale};
    whitecaps.layers.push_back(std::move(layer));
  }
  if (keeps_all) std::ranges::sort(whitecaps.layers, {}, &FoamLayer::cascade);
}

}  // namespace spindrift
