#include "kernels/shading/rough_water.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/base/angles.h"
#include "host/io/hdr_image.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/shading/fresnel.h"
#include "support/properties.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Masking, TheFitFollowsSmithsFunction) {
  for (int step = 0; step <= 100; ++step) {
    const double x = 0.05 * step;
    const double exact = std::exp(-0.5 * x * x) / std::sqrt(kTurn) - 0.5 * x * std::erfc(x / std::sqrt(2));
    EXPECT_NEAR(smith_excess(static_cast<float>(x)), exact, 0.003) << x;
  }
}

// Under a sun overhead, the light that rises at an angle gives the density of half that slope.
TEST(Glitter, ItsSlopesHaveCoxAndMunksVariance) {
  for (const double wind : {5, 10, 14}) {
    SceneDescription scene = scene_with("open-sea", {fmt::format("wind.speed={}", wind), "camera.pitch=-90",
                                                     "camera.fov=140", "camera.position=[0,300,0]", "output.width=400",
                                                     "output.height=400", "foam.amount=0", "water.scattering=[0,0,0]"});
    // A black sky, but for the texels round the zenith.
    HdrImage black{1024, 256, std::vector<Quad<float>>(std::size_t{1024} * 256)};
    std::fill_n(black.texels.begin(), 1024, Quad<float>{1e4, 1e4, 1e4, 0});
    scene.sky = {SkyType::kHdri, 1e6, 0, 0, {}, {}, std::make_shared<HdrImage>(black), 0};
    const Light lit(scene);
    Vec2d sums{};
    for (int i = 0; i < 400 * 400; ++i) {
      const int row = i / 400;
      const double tangent = std::hypot(i % 400 - 199.5, row - 199.5) / 200 * std::tan(radians(70));
      const double angle = std::atan(tangent);
      // Radiance is F p / (4 cos(angle) cos^4(angle / 2)); a pixel spans cos^3(angle) / (4 cos^4(angle / 2)) of slopes.
      const double glint = lit.at(i % 400, i / 400).x;
      const double share = tangent < std::tan(radians(70))
                               ? glint * std::pow(std::cos(angle), 4) / fresnel<float>(std::cos(angle / 2))
                               : 0;
      sums = sums + Vec2d{1, square(std::tan(angle / 2))} * share;
    }
    fmt::print("{} m/s: {:.3f} of Cox and Munk's\n", wind, sums.y / sums.x / (0.003 + 0.00512 * wind));
    EXPECT_NEAR(sums.y / sums.x / (0.003 + 0.00512 * wind), 1, 0.2);
  }
}

TEST(SunGlitter, CarriesTheLightThatASmoothMirrorWouldAtAnyRoughness) {
  const Vec3f sun = normalized(Vec3f{0.3f, 1, 0.2f});
  for (const float variance : {0.001f, 0.01f}) {
    constexpr int kSteps = 600;
    double flux = 0;
    for (int ring = 0; ring < kSteps; ++ring) {
      const float rise = (to_float(ring) + 0.5f) / kSteps;
      for (int step = 0; step < kSteps; ++step) {
        const SinCos<float> bearing = sincos_turns(to_float(step) / kSteps);
        const float flat = std::sqrt(1 - rise * rise);
        const Vec3f to_eye{flat * bearing.cos, rise, flat * bearing.sin};
        const RoughWater<float> water = rough_water(to_eye, Vec2f{0, 0}, {variance, variance, 0});
        flux += sun_glitter(water, specular_facet(water, sun)) * rise * 2 * kHalfTurn / square(kSteps);
      }
    }
    EXPECT_NEAR(flux / (fresnel(sun.y) * sun.y), 1, 0.02) << variance;
  }
}

double graded_sky(double elevation) { return 0.3 + 0.7 * std::exp(-std::abs(elevation) / 0.35); }

// A ray tracer for a cut through the sea, along which the view runs. The slope across the cut only tilts the facets.
class SeaProfile {
 public:
  static constexpr double kStep = 0.06;  // m
  static constexpr int kPoints = 1500;

  SeaProfile(ProbedSea& sea, const Vec2d& start, const Vec2d& along) {
    std::vector<Vec2d> points(kPoints);
    for (int i = 0; i < kPoints; ++i) points[i] = start + along * (kStep * i);
    for (const WaterSample& sample : sea.prober.sample(points, Prober::Points::kPlaces)) {
      heights_.push_back(sample.displacement.y);
      cross_slopes_.push_back(-cross(along, horizontal(sample.normal)) / sample.normal.y);
    }
  }

  // Adds the light of the rays that come down at this angle, and their number. Each facet gets those that pass over all
  // the facets before it.
  void add_light(double angle, Vec2d& sums) const {
    double highest = -1e9;
    for (int i = 0; i < kPoints * 4 / 5; ++i) {
      const double reach = heights_[i + 1] + kStep * i * std::tan(angle);
      if (reach > highest && i > kPoints / 4)
        sums = sums + Vec2d{mirrored(i, {std::cos(angle), -std::sin(angle), 0}), 1} * (reach - highest);
      highest = std::max(highest, reach);
    }
  }

 private:
  [[nodiscard]] double mirrored(int facet, Vec3d ray) const {
    double share = 1;
    for (int bounce = 0; bounce < 5; ++bounce) {
      Vec3d normal{(heights_[facet] - heights_[facet + 1]) / kStep, 1, -cross_slopes_[facet]};
      normal = normal * (1 / std::sqrt(dot(normal, normal)));
      share *= fresnel(static_cast<float>(-dot(ray, normal)));
      ray = ray - normal * (2 * dot(ray, normal));
      const double height = (heights_[facet] + heights_[facet + 1]) / 2;
      int next = facet + 1;
      const auto clears = [&] { return height + ray.y / ray.x * kStep * (next - facet + 0.5) > heights_[next + 1]; };
      while (ray.x > 0 && next < kPoints - 1 && clears()) ++next;
      if (ray.x <= 0 || next == kPoints - 1) return share * graded_sky(std::asin(ray.y));
      facet = next;
    }
    return 0;
  }

  std::vector<double> heights_, cross_slopes_;
};

TEST(MirroredSky, IsAsBrightAsRaysTracedOverTheSameSea) {
  constexpr int kRows = 240;
  constexpr double kPitch = 10, kView = 20;  // degrees
  HdrImage sky{8, 128, {}};
  for (int row = 0; row < sky.height; ++row) {
    const auto level = static_cast<float>(graded_sky(kTurn / 4 * (1 - (row + 0.5) / sky.height)));
    sky.texels.insert(sky.texels.end(), sky.width, {level, level, level, 0});
  }
  for (const auto [height, period] : {Vec2d{0.2, 2.6}, Vec2d{0.3, 2.2}, Vec2d{0.45, 2.2}}) {
    SceneDescription scene = scene_with(
        "open-sea", {"wind.speed=0", fmt::format("waves.local={{height={},period={}}}", height, period),
                     "sea={repeat=true,tiles=[72]}", "water={absorption=[100,100,100],scattering=[0,0,0]}",
                     fmt::format("camera={{position=[0,8,0],heading=27,pitch={},vertical_fov={}}}", -kPitch, kView),
                     fmt::format("output={{width=600,height={}}}", kRows)});
    scene.sky = {SkyType::kHdri, 1e6, 0, 0, {}, {}, std::make_shared<HdrImage>(sky), 0};
    const Light drawn(scene);
    ProbedSea sea(scene);
    sea.prober.go_to(0);
    std::vector<SeaProfile> profiles;
    for (const Vec2d& start : scattered_points(90, 72))
      profiles.emplace_back(sea, start, toward_bearing(27 + (start.x - 36) * 0.6));
    for (const double angle : {1.5, 3.5, 7.5, 15.0}) {
      Vec2d sums{};
      for (const SeaProfile& profile : profiles) profile.add_light(radians(angle), sums);
      const auto row = [&](double below) {
        return static_cast<int>(
            std::lround(kRows / 2.0 * (1 + std::tan(radians(below - kPitch)) / std::tan(radians(kView / 2)))));
      };
      const double ratio = drawn.mean(row(angle - 0.8), row(angle + 0.8)).y / (sums.x / sums.y);
      fmt::print("Hs {} m, {} degrees down: {:.3f} of the trace\n", height, angle, ratio);
      EXPECT_NEAR(ratio, 1, 0.1);
    }
  }
}

}  // namespace
}  // namespace spindrift
