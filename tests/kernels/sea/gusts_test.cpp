#include "kernels/sea/gusts.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/filtered_slopes.h"
#include "kernels/sea/wave_field.h"
#include "kernels/waves/surface_sample.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class WindySea {
 public:
  explicit WindySea(double wind)
      : waves_(*device_, {std::make_shared<Sea>(make_sea(scene_with("open-sea", {fmt::format("wind.speed={}", wind)}))),
                          nullptr}) {
    waves_.add_detail_maps();
    waves_.go_to(0);
    field = waves_.field_around({0, 0}, 0);
  }

  WaveField field{};

  [[nodiscard]] float wind_at(const Vec2d& place) const { return field.gusts.at(convert<float>(place), 0.1f).wind; }

  // In an average wind, over a square of this width.
  [[nodiscard]] Gradients<float> gradients_at(const Vec2d& place, float width) const {
    const MeshValues<float> mesh{convert<float>(place), 1e9f, {}, 0, 0, 0, {}};
    return sample_gradients(field, make_sample_context(field, mesh, {{1, 0}, width, width}, mesh.rest));
  }

 private:
  std::unique_ptr<Device> device_ = open_cpu_device();
  WaveSimulation waves_;
};

TEST(Gusts, TheWindIsStandardNormalWithPatchesOfEverySize) {
  const WindySea sea(6);
  const auto change_over = [&](double distance) {
    double sum = 0;
    for (const Vec2d& place : scattered_points(4000, 9000))
      sum += square(sea.wind_at(place + Vec2d{distance, 0}) - sea.wind_at(place)) / 8000;
    return sum;
  };
  EXPECT_NEAR(change_over(2100), 1, 0.2);
  for (const double distance : {3, 15, 75})
    EXPECT_GT(change_over(5 * distance) - change_over(distance), 0.1) << distance;
}

TEST(Gusts, ALightWindLeavesSlicksAndAFreshOneFew) {
  const auto glassy_share = [](double wind) {
    const WindySea sea(wind);
    const std::vector<Vec2d> places = scattered_points(4000, 9000);
    return static_cast<double>(std::ranges::count_if(
               places, [&](const Vec2d& place) { return sea.field.gusts.variance_gain(sea.wind_at(place)) < 0.1f; })) /
           4000;
  };
  EXPECT_GT(glassy_share(2), 0.2);
  EXPECT_LT(glassy_share(12), 0.13);
}

TEST(Ripples, CrowdWhereLongerWavesCompressTheSurface) {
  const WindySea sea(8);
  Vec2d on_crests{};
  Vec2d in_troughs{};
  for (const Vec2d& place : scattered_points(6000, 300)) {
    const Gradients<float> coarse = sea.gradients_at(place, 0.2f);
    const Vec2f ripple = sea.gradients_at(place, 0.02f).height - sea.gradients_at(place, 0.06f).height;
    Vec2d& sums = coarse.stretch.x + coarse.stretch.y < 0 ? on_crests : in_troughs;
    sums = sums + Vec2d{dot(ripple, ripple), 1};
  }
  EXPECT_GT(on_crests.x / on_crests.y, 1.8 * in_troughs.x / in_troughs.y);
}

TEST(Ripples, ParasiticOnesRideOnlyTheFrontsOfWavesAndOnlyCloseUp) {
  const WindySea sea(8);
  // The wind is from the north, so a front rises toward -z.
  const auto strongest = [&](float rise, float width) {
    const auto context = make_sample_context(sea.field, MeshValues<float>{}, {{1, 0}, width, width}, {});
    float most = 0;
    for (int step = 0; step < 100; ++step) {
      const Gradients<float> wave{{0, -rise}, {0, -0.001f * to_float(step)}, 0, {}};
      most = std::max(most, std::abs(parasitic_ripples(sea.field.gusts, wave, context).y));
    }
    return most;
  };
  EXPECT_GT(strongest(0.25f, 0.002f), 0.03);
  EXPECT_EQ(strongest(-0.25f, 0.002f), 0);
  EXPECT_EQ(strongest(0.25f, 0.05f), 0);
}

TEST(Ripples, CloseUpCapillariesTakeThePlaceOfRoughness) {
  const WindySea sea(8);
  Vec2d variances{};
  for (const Vec2d& place : scattered_points(6000, 100)) {
    const Gradients<float> close = sea.gradients_at(place, 0.002f);
    const Gradients<float> further = sea.gradients_at(place, 0.02f);
    const Vec2f gained = close.height - further.height;
    variances = variances + Vec2d{dot(gained, gained), further.roughness.xx + further.roughness.zz -
                                                           close.roughness.xx - close.roughness.zz};
  }
  EXPECT_GT(variances.x / 6000, 0.001);
  EXPECT_NEAR(std::log2(variances.x / variances.y), 0, 0.6);  // patches and crowding differ between the two
}

}  // namespace
}  // namespace spindrift
