// Where a cascade's waves have recently broken. Each texel keeps the peak compression (-div of the displacement), minus
// a penalty for age, over the present and a window of fixed earlier times. That is a pure function of time, and close
// enough to normal that cascades and tile copies can be summed before the threshold.
#pragma once

#include <array>

#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {

// A keyed sea may have one more, as one cascade takes over from another.
inline constexpr int kSteadyFoamLayers = 2, kMaxFoamLayers = 3;
inline constexpr int kMaxFoamSlots = 50;

// The spectrum of the compression at one time.
struct EvolveCompression {
  const ModeAmplitudes* amplitudes;  // [layer][mode], scaled to unit variance
  const ModeNumbers* numbers;
  Pair<float>* spectra;  // [layer][mode]
  int size;
  int layer_count;
  CyclePosition time;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {modes_per_field(size), layer_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const int modes = modes_per_field(size);
    const SinCos<F> phasor = mode_phasor<F>(load(at, row_of(numbers, at.y, modes)).y, time);
    store(at, row_of(spectra, at.y, modes), evolve_mode(load(at, row_of(amplitudes, at.y, modes)), phasor));
  }
};

// The quantiles of peak compression that match standard normal scores of -2.5, -1.5, ... 2.5.
using Quantiles = std::array<float, 6>;

// A piecewise linear normal-score transform. The end pieces extrapolate to -4.5 and 4.5, which is kNoiseRange.
template <class F>
KERNEL_FN F to_unit_normal(F value, const Quantiles& quantiles) {
  F sum = -2.5f;
  for (int i = 0; i < 5; ++i) {
    const F t = (value - quantiles[i]) * (1 / (quantiles[i + 1] - quantiles[i]));
    sum = sum + clamp(t, i == 0 ? -2.0f : 0.0f, i == 4 ? 3.0f : 1.0f);
  }
  return sum;
}

// The standard normal breaking index x; x^2 - 1; the present compression.
KERNEL_FN ByteFormat breaking_format() { return fine_format(kNoiseRange, square(kNoiseRange), kNoiseRange); }

struct AccumulateBreaking {
  const float* compressions;  // [slot][source][row][field_row_pitch]; the last slot is now
  int slot_count;
  std::array<float, kMaxFoamSlots> penalties;
  std::array<Quantiles, kMaxFoamLayers> quantiles;
  ByteMap first_map;
  int layer_count;
  std::array<int, kMaxFoamLayers> sources;  // of each layer
  int source_count;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {first_map.size(), first_map.size() * layer_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> stacked) const {
    const int size = first_map.size();
    const int layer = stacked.y >> first_map.size_log2;
    const int source = sources[layer];
    const Items<F> at{stacked.x, stacked.y & (size - 1), stacked.count};
    first_map.layer(layer).fill(at, 0, breaking_format(), [&](Items<F> row) {
      F now = 0.0f;
      F peak = -kNoiseRange;
      for (int slot = 0; slot < slot_count; ++slot) {
        const float* values =
            row_of(compressions, (slot * source_count + source) * size + row.y, field_row_pitch(size));
        if (row.y > at.y && row.y + 1 < size) prefetch(values + field_row_pitch(size) + at.x);
        now = load(row, values);
        peak = max(peak, now - penalties[slot]);
      }
      const F index = to_unit_normal(peak, quantiles[layer]);
      return Channels<F>{index, square(index) - 1.0f, now, 0.0f, 0.0f};
    });
  }
};

}  // namespace spindrift
