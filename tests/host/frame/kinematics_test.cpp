#include "host/frame/kinematics.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "host/base/rotations.h"
#include "host/frame/pass.h"
#include "host/io/json.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

Vec3d triple_in(const Json& array) { return {array[0], array[1], array[2]}; }

// In the RMS of the true values, over a second at 100 Hz.
struct ImuErrors {
  double velocity, angular_velocity, acceleration;
  double jitter;  // the acceleration's fourth difference, scaled so that white noise would give its own deviation
};

ImuErrors imu_errors(const std::vector<Json>& records, const char* matrix) {
  const auto column = [&](std::size_t i, int which) {
    const Json& rows = records[i][matrix];
    return Vec3d{rows[0][which], rows[1][which], rows[2][which]};
  };
  const auto field = [&](std::size_t i, const char* name) { return triple_in(records[i][name]); };
  std::array<Vec2d, 4> squares{};
  const auto add = [&](int which, const Vec3d& error, const Vec3d& truth) {
    squares[which] = squares[which] + Vec2d{dot(error, error), dot(truth, truth)};
  };
  for (std::size_t i = 2; i + 2 < records.size(); ++i) {
    const Vec3d velocity = (column(i + 1, 3) - column(i - 1, 3)) * 50.0;
    Vec3d turning{};
    for (int axis = 0; axis < 3; ++axis)
      turning = turning + cross(column(i, axis), column(i + 1, axis) - column(i - 1, axis)) * 25.0;
    const Vec3d acceleration = (field(i + 1, "velocity") - field(i - 1, "velocity")) * 50.0;
    const auto felt = [&](int step) { return field(i + step, "acceleration"); };
    add(0, field(i, "velocity") - velocity, {0, velocity.y, 0});
    add(1, field(i, "angular_velocity") - turning, turning);
    add(2, felt(0) - acceleration, acceleration);
    add(3, (felt(-2) + felt(2) - (felt(-1) + felt(1)) * 4.0 + felt(0) * 6.0) * (1 / std::sqrt(70)), acceleration);
  }
  const auto ratio = [&](int which) { return std::sqrt(squares[which].x / squares[which].y); };
  return {ratio(0), ratio(1), ratio(2), ratio(3)};
}

using Imu = InFolder;

TEST_F(Imu, RatesMatchTheDifferencesOfPosesAndDoNotJitter) {
  for (const std::string motion : {"dynamic", "surface"}) {
    ASSERT_EQ(run({"render",
                   "classic",
                   "-s",
                   "2x2",
                   "-f",
                   "1-100",
                   "-o",
                   "#.png",
                   "--metadata",
                   "#.json",
                   "--set",
                   "output.fps=100",
                   "--set",
                   "time.start=5000",
                   "--set",
                   "sea={resolution=128,repeat=false,tiles=[187,33]}",
                   "--set",
                   "waves.sea={type='jonswap',height=1.5,period=5}",
                   "--set",
                   "render.triangle_size=64",
                   "--set",
                   "objects.a={mesh='boat',wake=false,position=[{time=5000,value=[0,0,0]},{time=5001,value=[2,0,-3]}]}",
                   "--set",
                   "objects.a.motion=" + motion,
                   "--set",
                   "camera={mount='a',position=[1,3,0],heading=20}"})
                  .status,
              0);
    std::vector<Json> cameras;
    std::vector<Json> boats;
    for (int frame = 1; frame <= 100; ++frame) {
      const Json record = Json::parse(contents(fmt::format("{}.json", frame)));
      cameras.push_back(record["camera"]);
      boats.push_back(record["objects"][0]);
    }
    for (const ImuErrors& errors : {imu_errors(cameras, "camera_to_world"), imu_errors(boats, "object_to_world")}) {
      fmt::print("{}: velocity {:.5f}, angular velocity {:.5f}, acceleration {:.5f}, jitter {:.5f}\n", motion,
                 errors.velocity, errors.angular_velocity, errors.acceleration, errors.jitter);
      EXPECT_LT(std::max(errors.velocity, errors.angular_velocity), 0.01);
      EXPECT_LT(std::max(errors.acceleration, errors.jitter), motion == "dynamic" ? 0.005 : 0.05);
    }
  }
}

TEST_F(Imu, ASteadyTurnHasItsClosedForm) {
  const World world(small_scene(
      "classic", {"time.speed=2", "camera={mount='a',position=[10,0,0],heading=0}",
                  "objects.a={floats=false,position=[0,9,0],heading=[{frame=-14,value=-90},{frame=16,value=90}]}"}));
  SurfaceQuery surface(world);
  const Kinematics camera = kinematics_at(world, whole_frame(world.scene, 1), surface).camera;
  const double rate = kPi * world.scene.output.fps / 60;
  EXPECT_TRUE(to_imath(camera.angular_velocity).equalWithAbsError({0, -rate, 0}, 1e-4));
  EXPECT_TRUE(to_imath(camera.velocity).equalWithAbsError({0, 0, 10 * rate}, 1e-3));
  EXPECT_TRUE(to_imath(camera.acceleration).equalWithAbsError({-10 * square(rate), 0, 0}, 1e-3));
}

}  // namespace
}  // namespace spindrift
