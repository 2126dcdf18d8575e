#include "kernels/device/device.h"

#include <gtest/gtest.h>
#include <kissfft/kissfft.hh>

#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/base/angles.h"
#include "kernels/device/buffer.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

using Complex = std::complex<double>;

// The whole plane of modes, Hermitian, with no Nyquist row or column.
std::vector<Complex> random_modes(Dice& dice, int size) {
  std::vector<Complex> modes(static_cast<std::size_t>(size) * size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size / 2; ++x) {
      if (y == size / 2 || (x == 0 && y == 0)) continue;
      modes[y * size + x] = {dice.between(-1, 1), dice.between(-1, 1)};
      modes[(size - y) % size * size + (size - x) % size] = std::conj(modes[y * size + x]);
    }
  }
  return modes;
}

// [field][row][size + 2]
std::vector<float> transform(Device& device, const std::vector<std::vector<Complex>>& fields, int size) {
  std::vector<float> halves;
  for (const std::vector<Complex>& modes : fields) {
    for (int i = 0; i < size * size; ++i) {
      if (i % size <= size / 2)
        halves.insert(halves.end(), {static_cast<float>(modes[i].real()), static_cast<float>(modes[i].imag())});
    }
  }
  Buffer<float> buffer(device);
  buffer.assign(halves);
  device.inverse_fft(reinterpret_cast<Pair<float>*>(buffer.data()), size, static_cast<int>(fields.size()));
  return buffer.read();
}

ON_EVERY_DEVICE(Fft);

TEST_P(Fft, MatchesADirectSumInDoublePrecision) {
  Dice dice(1);
  const std::unique_ptr<Device> device = open();
  for (const int size : {32, 64, 128}) {
    const std::vector fields{random_modes(dice, size), random_modes(dice, size), random_modes(dice, size)};
    const std::vector<float> values = transform(*device, fields, size);
    for (int trial = 0; trial < 60; ++trial) {
      const int field = trial % 3;
      const Vec2<int> at{dice.whole(0, size - 1), dice.whole(0, size - 1)};
      Complex sum;
      for (int i = 0; i < size * size; ++i)
        sum += fields[field][i] * std::polar(1.0, kTurn * dot(Vec2{i % size, i / size}, at) / size);
      ASSERT_NEAR(values[(field * size + at.y) * (size + 2) + at.x], sum.real(), 2e-6 * size)
          << size;  // the RMS is 0.8 size
    }
  }
}

TEST_P(Fft, MatchesKissFftAtEveryPoint) {
  constexpr int kSize = 512;
  Dice dice(2);
  std::vector<Complex> plane = random_modes(dice, kSize);
  const std::vector<float> values = transform(*open(), {plane}, kSize);
  const kissfft<double> inverse(kSize, true);
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<Complex> columns = plane;
    for (int x = 0; x < kSize; ++x) inverse.transform(&columns[x], row_of(plane.data(), x, kSize), 0, 1, kSize);
  }
  for (int i = 0; i < kSize * kSize; ++i)
    ASSERT_NEAR(values[i / kSize * (kSize + 2) + i % kSize], plane[i].real(), 2e-6 * kSize);
}

TEST_P(Fft, TransformsEachOfSeveralLargeFields) {
  constexpr int kSize = 2048;
  const std::unique_ptr<Device> device = open();
  std::vector<Pair<float>> spectra(std::size_t{2} * modes_per_field(kSize));
  spectra[3] = {1, 0};
  spectra[modes_per_field(kSize) + 5] = {0, 1};
  Buffer<Pair<float>> buffer(*device);
  buffer.assign(spectra);
  device->inverse_fft(buffer.data(), kSize, 2);
  const std::vector<Pair<float>> values = buffer.read();
  EXPECT_NEAR(values[50].x, 2 * std::cos(kTurn * 3 * 100 / kSize), 1e-5);
  EXPECT_NEAR(values[modes_per_field(kSize) + 50].x, -2 * std::sin(kTurn * 5 * 100 / kSize), 1e-5);
}

ON_EVERY_DEVICE(Scan);

TEST_P(Scan, OfOddNumbersGivesTheSquares) {
  const std::unique_ptr<Device> device = open();
  for (const int count : {1, 40'001, 7}) {
    std::vector<int> odd(count);
    for (int i = 0; i < count; ++i) odd[i] = 2 * i + 1;
    Buffer<int> values(*device);
    Buffer<int> sums(*device, count);
    values.assign(odd);
    device->exclusive_scan(values.data(), sums.data(), count);
    const std::vector<int> squares = sums.read();
    for (int i = 0; i < count; ++i) ASSERT_EQ(squares[i], i * i);
  }
}

}  // namespace
}  // namespace spindrift
