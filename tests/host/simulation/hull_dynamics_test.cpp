#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/base/rotations.h"
#include "host/objects/floating.h"
#include "host/objects/seakeeping.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/simulation/prober.h"
#include "host/simulation/surface_query.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/forwarding_device.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr double kStandardGravity = 9.81;

// A wave 2 cm high that comes from the north.
World regular_sea(double period, const std::string& object, double from = 0) {
  return World(small_scene(
      "open-sea", {fmt::format("waves.local={{type='gerstner',amplitude=0.01,wavelength={},steepness=0,from={}}}",
                               kStandardGravity * square(period) / kTurn, from),
                   fmt::format("objects.a={{mesh='box',motion='dynamic',wake=false,{}}}", object)}));
}

// Of the pose, and of the probed water under it: heave, and the slopes toward north and east.
struct Harmonics {
  std::array<std::complex<double>, 3> hull, water;
};

Harmonics harmonics_at(const World& world, double period) {
  constexpr int kSteps = 8;
  ProbedSea sea(world.scene);
  SurfaceQuery surface(world);
  Harmonics sums{};
  for (int step = 0; step < kSteps; ++step) {
    const Instant instant{1, 1000 + period * step / kSteps};
    const ObjectPose pose = surface.poses(instant)[0];
    const WaterSample water = sea.at(instant.time, {horizontal(world.scene.objects[0].rest_pose(instant).position)})[0];
    const Vec3d up = rotated(pose.rotation, {0, 1, 0});
    const std::array hull_parts{pose.origin.y, up.z, -up.x};
    const std::array water_parts{water.displacement.y, water.normal.z, -water.normal.x};
    for (int part = 0; part < 3; ++part) {
      sums.hull[part] += std::polar(2.0 / kSteps, kTurn * step / kSteps) * hull_parts[part];
      sums.water[part] += std::polar(2.0 / kSteps, kTurn * step / kSteps) * static_cast<double>(water_parts[part]);
    }
  }
  return sums;
}

// For e^(-iwt), so a lag is a positive angle.
std::complex<double> oscillator_gain(double ratio, double damping) {
  return 1.0 / std::complex<double>(1 - square(ratio), -2 * damping * ratio);
}

TEST(HullDynamics, GainAndLagFollowTheOscillator) {
  const std::array periods{4.0, 3.5, 5.0};
  const std::array damping{0.2, 0.3, 0.07};
  Vec2d worst{};
  for (int part = 0; part < 3; ++part) {
    for (const double share : {0.5, 0.7, 0.9, 1.0, 1.1, 1.4, 2.0}) {
      const double period = share * periods[part];
      const World world = regular_sea(period, "scale=[0.05,0.004,0.1],periods=[4,3.5,5],damping=[0.2,0.3,0.07]", 40);
      const Harmonics found = harmonics_at(world, period);
      const std::complex<double> error =
          found.hull[part] / found.water[part] / oscillator_gain(1 / share, damping[part]);
      worst = {std::max(worst.x, std::abs(std::abs(error) - 1)), std::max(worst.y, std::abs(degrees(std::arg(error))))};
    }
  }
  fmt::print("gain within {:.2f}%, and lag within {:.2f} degrees\n", 100 * worst.x, worst.y);
  EXPECT_LT(worst.x, 0.05);
  EXPECT_LT(worst.y, 5);
}

TEST(HullDynamics, ASparOfFourMetresDraftResonatesNearFourSeconds) {
  Vec2d peak{};
  for (int tenths = 30; tenths <= 55; ++tenths) {
    const double period = 0.1 * tenths;
    const double gain = std::abs(harmonics_at(regular_sea(period, "scale=[0.4,6,0.4],draft=4"), period).hull[0]) / 0.01;
    if (gain > peak.y) peak = {period, gain};
  }
  fmt::print("a gain of {:.2f} at {:.1f} s\n", peak.y, peak.x);
  EXPECT_NEAR(peak.x, 4, 0.21);
  EXPECT_GT(peak.y, 2);
}

TEST(HullDynamics, HeadAndFollowingSeasAreFeltAtTheFrequencyOfEncounter) {
  const double frequency = kTurn / 6;
  for (const double northward : {3.0, -3.0}) {
    const double encounter = frequency + square(frequency) / kStandardGravity * northward;
    const Harmonics found =
        harmonics_at(regular_sea(6, fmt::format("scale=[0.05,0.004,0.1],periods=[4,4,4],damping=[0.2,0.2,0.2],"
                                                "position=[{{time=0,value=[0,0,0]}},{{time=1,value=[0,0,{}]}}]",
                                                -northward)),
                     kTurn / encounter);
    const std::complex<double> error = found.hull[0] / found.water[0] / oscillator_gain(encounter * 4 / kTurn, 0.2);
    fmt::print("a period of {:.2f} s, and an error of {:.4f}\n", kTurn / encounter, std::abs(error - 1.0));
    EXPECT_NEAR(std::abs(found.water[0]), 0.01, 1e-4);
    EXPECT_LT(std::abs(error - 1.0), 0.01);
  }
}

// The probe comes from the transform, and the pose from the sum over waves. Shore waves are drawn peaked and
// leaning, while a hull feels them as sines.
TEST(HullDynamics, AFloatWithNoInertiaRidesTheSeaThatIsDrawn) {
  for (const auto& [sea, tolerance] :
       {std::pair(Keys{"sea.choppiness=0"}, 0.03), std::pair(Keys{"sea.depth=9"}, 0.03),
        std::pair(Keys{"sea.choppiness=0", "seabed.beach={shore=[0,-270],slope=0.02}"}, 0.3)}) {
    const World world(small_scene(
        "open-sea",
        sea + Keys{"waves.local={height=0.1,period=7}", "sea.resolution=256",
                   "objects.a={mesh='box',scale=[0.02,0.002,0.02],motion='dynamic',periods=[0.05,0.05,0.05],wake=false,"
                   "position=[{time=0,value=[-4e4,0,-70]},{time=1,value=[-39999.9,0,-70]}]}"}));
    ProbedSea probed(world.scene);
    SurfaceQuery surface(world);
    Vec3d squares{};
    for (int step = 0; step < 40; ++step) {
      const Instant instant{1, 97.0 * step};
      const Vec3d rest = world.scene.objects[0].rest_pose(instant).position;
      const Vec3d water =
          convert<double>(probed.at(instant.time, {horizontal(rest)}, Prober::Points::kRest)[0].displacement);
      const Vec3d error = surface.poses(instant)[0].origin - rest - water;
      squares = squares + Vec3d{square(error.y), square(water.y), square(error.z)};
    }
    fmt::print("{}: height {:.3f} and surge {:.3f} of the water's height\n", sea.back(),
               std::sqrt(squares.x / squares.y), std::sqrt(squares.z / squares.y));
    EXPECT_LT(std::sqrt(squares.x / squares.y), tolerance);
    if (world.scene.seabed) continue;
    EXPECT_LT(std::sqrt(squares.z / squares.y), tolerance);
  }
}

TEST(HullDynamics, AShipsPeriodsFollowFromItsShape) {
  const SceneDescription scene = scene_with("open-sea", {"objects.a={mesh='box',scale=[16,10,100],motion='dynamic'}"});
  const Vec3d periods = DynamicHull(scene.objects[0], {}, kStandardGravity).periods();
  EXPECT_NEAR(periods.z / (0.8 * 16 / std::sqrt(0.07 * 16)), 1, 0.01);
  EXPECT_NEAR(periods.x, 6.3, 0.2);
}

// The sine of each angle, bow up and starboard down, and the height of its origin.
Vec3d calm_attitude(const std::string& mesh, double speed, double radius) {
  std::string keys;
  for (int second = -6; second <= 6; ++second) {
    const double angle = speed * second / radius;
    keys += fmt::format("{{time={},value=[{},0,{}]}},", second + 0.5, radius * (1 - std::cos(angle)),
                        -radius * std::sin(angle));
  }
  const World world(small_scene(
      "open-sea",
      {"waves.local.height=0", fmt::format("objects.a={{mesh='{}',motion='dynamic',position=[{}]}}", mesh, keys)}));
  const ObjectPose pose = SurfaceQuery(world).poses({})[0];
  return {rotated(pose.rotation, {0, 0, -1}).y, -rotated(pose.rotation, {1, 0, 0}).y, pose.origin.y};
}

TEST(HullDynamics, ABoatClimbsAHumpThenPlanesAndBanksWhereAShipHeelsOutward) {
  const double unit_speed = std::sqrt(kStandardGravity * 6.5);
  const Vec3d slow = calm_attitude("boat", 0.2 * unit_speed, 1e6);
  const Vec3d hump = calm_attitude("boat", 0.55 * unit_speed, 1e6);
  const Vec3d planing = calm_attitude("boat", 1.5 * unit_speed, 1e6);
  EXPECT_NEAR(slow.x, 0, 1e-6);
  EXPECT_GT(hump.x, 1.5 * planing.x);
  EXPECT_GT(planing.x, 0.02);
  EXPECT_GT(planing.z, hump.z + 0.1);
  EXPECT_GT(calm_attitude("boat", 12, 60).y, 0.1);
  EXPECT_LT(calm_attitude("ship", 7, 150).y, -0.03);
}

TEST(HullDynamics, AHullUnderWaySinksAsItsDraftGrowsAndAnySpeedGivesAPose) {
  const auto origin_of = [](double draft, double speed) {
    const World world(small_scene(
        "open-sea",
        {"waves.local.height=0.001", fmt::format("objects.a={{mesh='boat',motion='dynamic',wake=false,draft={},"
                                                 "position=[{{time=0,value=[0,0,0]}},{{time=1,value=[{},0,0]}}]}}",
                                                 draft, speed)}));
    return SurfaceQuery(world).poses({})[0].origin;
  };
  for (int step = 2; step < 16; ++step) EXPECT_LT(origin_of(0.2 * (step + 1), 7).y, origin_of(0.2 * step, 7).y) << step;
  EXPECT_NEAR(origin_of(0.5, 1e7).x, 0, 1);
}

TEST(HullDynamics, APoseIsTheSameAloneInACrowdAndAfterOthersAndNeedsNoDevice) {
  const std::string hull = "{mesh='boat',motion='dynamic',position=[{time=0,value=[0,0,0]},{time=1,value=[3,0,-4]}]}";
  const World alone(small_scene("open-sea", {"objects.b=" + hull}));
  const World crowd(small_scene("open-sea", {"objects.a=" + hull, "objects.a.scale=3", "objects.b=" + hull}));
  const auto device = std::make_shared<CountingDevice>(open_cpu_device());
  SurfaceQuery used(crowd, device);
  for (int frame = 4980; frame < 5000; ++frame) used.poses(crowd.scene.instant(frame));
  const Instant late = alone.scene.instant(5000);
  EXPECT_EQ(used.poses(late)[1].to_world(), SurfaceQuery(alone).poses(late)[0].to_world());
  EXPECT_EQ(device->allocations, 0);
}

TEST(HullDynamics, ABowSlamsInAHeavyHeadSeaAndThrowsMoreSpray) {
  const auto hardest_slam = [](const World& world) {
    SurfaceQuery surface(world);
    std::pair<double, int> hardest{};
    for (int frame = 1; frame < 1200; frame += 6)
      hardest = std::max(hardest, {surface.slams(world.scene.instant(frame))[0], frame});
    return hardest;
  };
  EXPECT_EQ(hardest_slam(World(small_scene("bridge", {"waves.local.height=1"}))).first, 0);
  const Keys side_view{"camera={follow='coaster',position=[60,9,-30],look_at=[0,4,-25]}", "foam.amount=0",
                       "objects.coaster.color=[0,0,0]", "sky.clouds=0"};
  const auto [speed, frame] = hardest_slam(World(small_scene("bridge", side_view)));
  EXPECT_GT(speed, 2);
  const auto spray_light = [&, later = frame + 20](const std::string& motion) {
    const Keys keys = side_view + Keys{"objects.coaster.motion=" + motion};
    const Light with(small_scene("bridge", keys), later);
    const Light without(small_scene("bridge", keys + Keys{"spray.amount=0"}), later);
    return std::inner_product(with.planes.begin(), with.planes.begin() + 161L * 91, without.planes.begin(), 0.0f,
                              std::plus<>(), [](float a, float b) { return abs(a - b); });
  };
  EXPECT_GT(spray_light("dynamic"), 3 * spray_light("surface"));
}

}  // namespace
}  // namespace spindrift
