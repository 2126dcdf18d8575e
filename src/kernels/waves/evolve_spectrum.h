// The spectra of a sea's eight fields at one time (Tessendorf 2001, "Simulating Ocean Water").
#pragma once

#include <array>

#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

inline constexpr int kMaxCascades = 8;
// A floor on k times the depth. It bounds coth(kd), or the longest waves would displace water by kilometres.
inline constexpr float kMinRelativeDepth = 0.05f;  // taste

// The fields of a cascade, in their order in memory. Stretch and shear are derivatives of horizontal displacement.
enum Field : int {
  kDisplacementX,
  kDisplacementZ,
  kHeight,
  kSlopeX,
  kSlopeZ,
  kStretchX,
  kStretchZ,
  kShear,
  kFieldCount
};

// The two waves that share a wave vector k, in metres: h0(k), which travels along it, and conj(h0(-k)).
using ModeAmplitudes = Quad<float>;

// x: k in waves per tile, as kx + 65536 kz. y: the frequency, in cycles per repeat period of the sea.
using ModeNumbers = Pair<int>;

// The time as a 32-bit fraction of the sea's repeat period, and the remainder below its last bit. An integer frequency
// times this wraps to the phase with no loss of precision, however late the time.
struct CyclePosition {
  int fraction;
  float remainder;  // 0 to 1
};

// In 2^-32 of a turn.
template <class F>
KERNEL_FN IntOf<F> mode_phase(IntOf<F> cycles, const CyclePosition& time) {
  return wrapping_sum(wrapping_product(cycles, IntOf<F>(time.fraction)), to_int(to_float(cycles) * time.remainder));
}

template <class F>
KERNEL_FN SinCos<F> mode_phasor(IntOf<F> cycles, const CyclePosition& time) {
  return sincos_turns(to_float(mode_phase<F>(cycles, time)) * 0x1p-32f);
}

// h0(k) e^(-iwt) + conj(h0(-k)) e^(iwt)
template <class F>
KERNEL_FN Pair<F> evolve_mode(const Quad<F>& h0, const SinCos<F>& phasor) {
  return {(h0.x + h0.z) * phasor.cos + (h0.y - h0.w) * phasor.sin,
          (h0.y + h0.w) * phasor.cos - (h0.x - h0.z) * phasor.sin};
}

struct EvolveSpectrum {
  const ModeAmplitudes* amplitudes;  // [cascade][mode]
  const ModeNumbers* numbers;        // [cascade][mode]
  Pair<float>* spectra;              // [cascade][field][mode]
  int size;
  int cascade_count;
  std::array<float, kMaxCascades> wave_number_step;  // rad/m
  float choppiness;
  float depth;  // m; 0 for deep water
  CyclePosition time;
  float frequency_step;  // rad/s; if not 0, the fields are time derivatives

  [[nodiscard]] KERNEL_FN Extent extent() const { return {modes_per_field(size), cascade_count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    using I = IntOf<F>;
    const int mode_count = modes_per_field(size);
    const Quad<F> h0 = load(at, row_of(amplitudes, at.y, mode_count));
    const Pair<I> mode = load(at, row_of(numbers, at.y, mode_count));

    SinCos<F> phasor = mode_phasor<F>(mode.y, time);
    if (frequency_step != 0) {
      const F frequency = to_float(mode.y) * frequency_step;
      phasor = {phasor.cos * frequency, -phasor.sin * frequency};
    }
    const Pair<F> height = evolve_mode(h0, phasor);
    const F real = height.x;
    const F imaginary = height.y;

    const F kx = to_float(mode.x & 0xFFFF) * wave_number_step[at.y];
    const F kz = to_float(mode.x >> 16) * wave_number_step[at.y];
    const F k_squared = kx * kx + kz * kz + 1e-20f;  // the mean has k = 0, and no amplitude
    F chop_over_k = choppiness * rsqrt(k_squared);
    if (depth > 0) chop_over_k = chop_over_k * coth(max(sqrt(k_squared) * depth, kMinRelativeDepth));

    const auto write = [&](Field field, F re, F im) {
      store(at, row_of(spectra, at.y * kFieldCount + field, mode_count), Pair<F>{re, im});
    };
    const auto write_times = [&](Field field, F factor) { write(field, real * factor, imaginary * factor); };
    const auto write_times_i = [&](Field field, F factor) { write(field, -imaginary * factor, real * factor); };
    write_times_i(kDisplacementX, kx * chop_over_k);
    write_times_i(kDisplacementZ, kz * chop_over_k);
    write(kHeight, real, imaginary);
    write_times_i(kSlopeX, kx);
    write_times_i(kSlopeZ, kz);
    write_times(kStretchX, -kx * kx * chop_over_k);
    write_times(kStretchZ, -kz * kz * chop_over_k);
    write_times(kShear, -kx * kz * chop_over_k);
  }
};

}  // namespace spindrift
