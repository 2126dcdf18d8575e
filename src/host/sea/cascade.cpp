#include "host/sea/cascade.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/sea/bands.h"
#include "host/sea/modes.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {
namespace {

// Power gain, along one axis, of a mip level's box filter followed by linear interpolation.
double filter_gain(int waves_per_tile, int resolution, int level) {
  const double angle = kTurn * waves_per_tile / resolution;
  const double texels = 1 << level;
  const double box = waves_per_tile == 0 ? 1 : std::sin(0.5 * angle * texels) / (texels * std::sin(0.5 * angle));
  return square(box) * (2 + std::cos(angle * texels)) / 3;
}

// Height variance, then slope covariance.
using Moments = std::array<double, 4>;

struct Statistics {
  std::array<double, kFieldCount> variances{};
  std::array<double, kFieldCount> rate_variances{};
  double mean_rise = 0, crest_moment = 0;
  std::vector<Moments> levels;

  void add(const Statistics& other) {
    mean_rise += other.mean_rise;
    crest_moment += other.crest_moment;
    for (int field = 0; field < kFieldCount; ++field) {
      variances[field] += other.variances[field];
      rate_variances[field] += other.rate_variances[field];
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
      for (std::size_t m = 0; m < Moments().size(); ++m) levels[level][m] += other.levels[level][m];
    }
  }
};

class CascadeBuilder {
 public:
  CascadeBuilder(const ModeSource& source, const Band& band, const CascadeOptions& options)
      : source_(source),
        options_(options),
        size_(options.resolution),
        level_count_(std::countr_zero(static_cast<unsigned>(size_)) - 1) {
    cascade_.band = band;
    cascade_.amplitudes.resize(modes_per_field(size_));
    cascade_.numbers.resize(modes_per_field(size_));
    for (int waves = 0; waves <= size_ / 2; ++waves) {
      for (int level = 0; level < level_count_; ++level) gains_.push_back(filter_gain(waves, size_, level));
    }
  }

  Cascade build() && {
    const Statistics zero{{}, {}, 0, 0, std::vector<Moments>(level_count_)};
    // Per-row partial sums, added in order, give the same result on any number of threads.
    std::vector<Statistics> rows(size_, zero);
    tbb::parallel_for(0, size_, [&](int row) {
      for (int i = 0; i <= size_ / 2; ++i)
        add_mode(row * (size_ / 2 + 1) + i, i, row < size_ / 2 ? row : row - size_, rows[row]);
    });
    Statistics total = zero;
    for (const Statistics& row : rows) total.add(row);

    cascade_.variances = total.variances;
    cascade_.rate_variances = total.rate_variances;
    cascade_.mean_rise = total.mean_rise;
    cascade_.crest_moment = total.crest_moment;
    const Moments& base = total.levels.front();
    cascade_.height_variance = base[0];
    constexpr double kMinVarianceFraction = 0.03;  // of the variance, below which a mip level is dropped; taste
    for (const Moments& filtered : total.levels) {
      const bool is_faint = filtered[0] < kMinVarianceFraction * base[0] &&
                            filtered[1] + filtered[2] < kMinVarianceFraction * (base[1] + base[2]);
      if (options_.level_count > 0 ? cascade_.mip_slope_covariances.size() == options_.level_count : is_faint) break;
      cascade_.mip_slope_covariances.push_back({filtered[1], filtered[2], filtered[3]});
    }
    return std::move(cascade_);
  }

 private:
  [[nodiscard]] double gain(int i, int j, int level) const {
    return gains_[i * level_count_ + level] * gains_[std::abs(j) * level_count_ + level];
  }

  void add_mode(int index, int i, int j, Statistics& sums) {
    std::complex<double> forward = source_.amplitude(cascade_.band, i, j);
    std::complex<double> backward = std::conj(source_.amplitude(cascade_.band, -i, -j));
    if (forward == 0.0 && backward == 0.0) return;
    // Pre-emphasis: interpolation between texels attenuates short waves, and the rendered height must be the true one.
    const double pre_emphasis = 1 / std::sqrt(gain(i, j, 0));
    forward *= pre_emphasis;
    backward *= pre_emphasis;
    // A mode outside column 0 also counts for its Hermitian conjugate, which is not stored.
    const double power = (std::norm(forward) + std::norm(backward)) * (i == 0 ? 1 : 2);
    if (power < 1e-30) return;  // m^2: negligible, and slow as subnormal floats

    const Vec2d k = Vec2d{static_cast<double>(i), static_cast<double>(j)} * (kTurn / cascade_.band.tile);
    const double wave_number = std::sqrt(dot(k, k));
    const auto cycles =
        static_cast<int>(std::lround(options_.dispersion.frequency(wave_number) * options_.repeat_period / kTurn));
    cascade_.amplitudes[index] = {static_cast<float>(forward.real()), static_cast<float>(forward.imag()),
                                  static_cast<float>(backward.real()), static_cast<float>(backward.imag())};
    cascade_.numbers[index] = {i + j * 65536, std::max(cycles, 1)};

    const Vec2d displacement = k * (options_.choppiness * options_.dispersion.orbit_ratio(wave_number) / wave_number);
    const std::array<double, kFieldCount> transfer{
        displacement.x, displacement.y, 1, k.x, k.y, displacement.x * k.x, displacement.y * k.y, displacement.x * k.y};
    const double frequency = cascade_.numbers[index].y * kTurn / options_.repeat_period;
    for (int field = 0; field < kFieldCount; ++field) {
      sums.variances[field] += power * square(transfer[field]);
      sums.rate_variances[field] += power * square(transfer[field] * frequency);
    }
    sums.mean_rise += power * dot(displacement, k);
    sums.crest_moment += power * wave_number;
    const Moments moments{power, power * k.x * k.x, power * k.y * k.y, power * k.x * k.y};
    for (int level = 0; level < level_count_; ++level) {
      for (std::size_t m = 0; m < moments.size(); ++m) sums.levels[level][m] += moments[m] * gain(i, j, level);
    }
  }

  const ModeSource& source_;
  CascadeOptions options_;
  int size_;
  int level_count_;            // down to 4 texels a side
  std::vector<double> gains_;  // [waves per tile][level]
  Cascade cascade_{};
};

}  // namespace

Cascade make_cascade(const ModeSource& source, const Band& band, const CascadeOptions& options) {
  return CascadeBuilder(source, band, options).build();
}

CyclePosition cycle_position(double time, double repeat_period) {
  const double cycles = std::fmod(time, repeat_period) / repeat_period;
  const double steps = std::floor(cycles * 0x1p32);
  return {static_cast<int>(static_cast<std::int64_t>(steps)), static_cast<float>(cycles * 0x1p32 - steps)};
}

}  // namespace spindrift
