// The work that each back end has code of its own for: the FFT, the scan and the tile loop.
#include <kissfft/kissfft.hh>

#include "host/angles.h"
#include "reference/ray_cast.h"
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

ON_EVERY_DEVICE(Raster);

// Were a pixel in two triangles, it would go to the other when their ids are reversed.
TEST_P(Raster, AFlatMeshCoversEachPixelExactlyOnce) {
  const std::unique_ptr<Device> device = open();
  for (const int cells : {2, 9, 50}) {
    TriangleList list = flat_mesh(cells, cells, cells);
    const std::vector<int> forward = rasterise(*device, list).ids;
    std::ranges::reverse(list.triangles);
    const std::vector<int> backward = rasterise(*device, list).ids;
    for (std::size_t pixel = 0; pixel < forward.size(); ++pixel) {
      ASSERT_NE(forward[pixel], kSkyId) << pixel;
      ASSERT_EQ(forward[pixel] + backward[pixel], std::ssize(list.triangles) - 1) << pixel;
    }
  }
}

TEST_P(Raster, OfEquallyNearTrianglesTheLeastIdWins) {
  TriangleList list = TriangleList::empty(40, 40);
  for (int copy = 0; copy < 200; ++copy)
    list.add(list.behind({-5, -5}, 2), list.behind({90, -5}, 3), list.behind({-5, 90}, 4));
  EXPECT_EQ(rasterise(*open(), list).ids, std::vector<int>(1600, 0));
}

TEST_P(Raster, AgreesWithRayCastingOnHugeAndClippedTriangles) {
  const std::unique_ptr<Device> device = open();
  for (const TriangleList& list : {huge_triangles(1), triangles_through_near_plane(1)}) {
    const std::vector<int> ids = rasterise(*device, list).ids;
    EXPECT_GT(std::set(ids.begin(), ids.end()).size(), 4U);
    for (int pixel = 0; pixel < std::ssize(ids); ++pixel) {
      const int nearest = reference::nearest_triangle(list, pixel);
      ASSERT_TRUE(ids[pixel] == nearest || reference::is_a_close_call(list, pixel, ids[pixel], nearest)) << pixel;
    }
  }
}

// In one slanted plane, so that the last bit of each depth picks the winner.
TEST_P(Raster, RoundsDepthExactlyAsTheCpuDoes) {
  Dice dice(5);
  TriangleList list = TriangleList::empty(90, 60);
  const auto on_plane = [&] {
    const Vec2d pixel{dice.between(0, 90), dice.between(0, 60)};
    const Vec2d snapped{std::round(pixel.x), std::round(pixel.y)};
    return list.behind(snapped, 1 / (0.1 + 0.007 * snapped.x + 0.003 * snapped.y));
  };
  for (int i = 0; i < 100; ++i) {
    const std::array corners{on_plane(), on_plane(), on_plane()};
    list.add(corners[0], corners[1], corners[2]);
  }
  EXPECT_TRUE(rasterise(*open(), list).ids == rasterise(*open_cpu_device(*usable_instruction_sets().back()), list).ids);
}

// A GPU draws such tiles apart, with memory that it must leave clear for the next picture.
TEST_P(Raster, HeavyTilesGiveExactlyTheCpusPixels) {
  const std::unique_ptr<Device> device = open();
  const std::unique_ptr<Device> baseline = open_cpu_device(*usable_instruction_sets().back());
  Dice dice(4);
  for (const double top : {70, 140}) {
    TriangleList list = TriangleList::empty(333, 201);
    for (int i = 0; i < 85 * 2 * kLightTileEntries; ++i) {
      const Vec2d centre{dice.between(200, 333), top + dice.between(0, 9)};
      const auto corner = [&] {
        return list.behind(centre + Vec2d{dice.between(-6, 6), dice.between(-2, 2)}, dice.between(2, 3));
      };
      const std::array corners{corner(), corner(), corner()};
      list.add(corners[0], corners[1], corners[2]);
    }
    EXPECT_TRUE(rasterise(*device, list).ids == rasterise(*baseline, list).ids);
  }
}

TEST_P(Raster, BinsForcedTinyGrowAndGiveTheSamePicture) {
  const std::unique_ptr<Device> device = open();
  for (const TriangleList& list : {slivers(1), triangles_through_near_plane(2)}) {
    const Rasterised cramped = rasterise(*device, list, Rasteriser::Capacity{1, 1});
    const Rasterised roomy = rasterise(*device, list, Rasteriser::Capacity{100'000, 1000});
    EXPECT_GT(cramped.attempts, 1);
    EXPECT_EQ(roomy.attempts, 1);
    EXPECT_TRUE(cramped.ids == roomy.ids);
  }
}

TEST_P(Raster, GivesExactlyTheCpusPixelsForAwkwardTriangles) {
  const std::unique_ptr<Device> device = open();
  const std::unique_ptr<Device> baseline = open_cpu_device(*usable_instruction_sets().back());
  for (const TriangleList& list : {slivers(3), huge_triangles(3), triangles_through_near_plane(3)})
    EXPECT_TRUE(rasterise(*device, list).ids == rasterise(*baseline, list).ids);
}

}  // namespace
}  // namespace spindrift
