#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "support/foam_cover.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr double kLuxPerUnit = 127500;

// Black water, clear air and no sky to speak of.
const Keys kDarkNight{"sun.elevation=-60", "sky.visibility=1e6", "water={absorption=[9,9,9],scattering=[0,0,0]}"};

// On the lens, in lux, from these rows of a view that is `fov` degrees wide.
double illuminance(const Keys& keys, double fov, double first_row = 0, double end_row = 1) {
  const Light light(small_scene("open-sea", kDarkNight + keys + Keys{fmt::format("camera.fov={}", fov)}));
  const double scale = 0.5 * light.width / std::tan(radians(fov / 2));
  double sum = 0;
  for (int y = static_cast<int>(first_row * light.height); y < end_row * light.height; ++y) {
    for (int x = 0; x < light.width; ++x) {
      const Vec3d ray{(x + 0.5 - 0.5 * light.width) / scale, (y + 0.5 - 0.5 * light.height) / scale, 1};
      sum += luminance(light.at(x, y)) / (square(scale) * std::pow(dot(ray, ray), 1.5));
    }
  }
  return sum * kLuxPerUnit;
}

std::string picture_of_width(int width) { return fmt::format("output={{width={},height={}}}", width, width * 9 / 16); }

TEST(Lamps, ShineByTheInverseSquareAtAnyResolution) {
  for (const int width : {64, 640}) {
    for (const double distance : {5, 40, 300}) {
      const Keys keys{picture_of_width(width), "camera={position=[0,900,0],pitch=0}",
                      fmt::format("lights.a={{position=[{},900,{}],intensity=1e5,color=[1,0.5,0.1]}}", 0.28 * distance,
                                  -0.96 * distance)};
      EXPECT_NEAR(illuminance(keys, 50) * square(distance) / 1e5, 1, 0.03) << width << " " << distance;
    }
  }
}

// A level mirror shows the lamp as far below the water as it is above, with 2% of its light.
TEST(Lamps, HaveGlitterThatFallsOffAsTheirImageRecedes) {
  for (const double height : {12, 30, 90}) {
    double found = 0;
    // Glints are random, so the light is right only in the mean.
    for (int x = 0; x < 18; x += 3) {
      const Keys keys{picture_of_width(320), "wind.speed=0", "waves.local.height=0",
                      fmt::format("camera={{position=[{},10,0],pitch=-90}}", x),
                      fmt::format("lights.a={{position=[{},{},0],intensity=1e6}}", x, height)};
      found += illuminance(keys, 70) * square(10 + height) / 6e6;
    }
    fmt::print("{} m: {:.4f}\n", height, found);
    EXPECT_NEAR(found, 0.0204, 0.0015);
  }
}

TEST(Lamps, HaveGlitterThatKeepsItsEnergyAtAnyResolution) {
  const auto glitter = [](int width) {
    double sum = 0;
    for (const int seed : {1, 2, 3, 4}) {
      sum += illuminance({picture_of_width(width), "wind.speed=5", fmt::format("sea={{seed={},resolution=128}}", seed),
                          "camera={position=[0,12,0],pitch=-22}", "lights.a={position=[0,25,-90],intensity=1e6}"},
                         60);
    }
    return sum;
  };
  const double finest = glitter(1280);
  for (const int width : {80, 320}) {
    fmt::print("{}: {:.3f}\n", width, glitter(width) / finest);
    EXPECT_NEAR(glitter(width) / finest, 1, 0.1);
  }
}

TEST(Lamps, LightAMattBoardByLambertsLawUnlessItIsShaded) {
  const Keys keys{"camera={position=[0,50,0],pitch=0}",
                  "objects.wall={mesh='box',floats=false,position=[0,50,-10],scale=[9,9,0.01],color=[0.5,0.5,0.5]}",
                  "lights.a={position=[0,58,-4],intensity=100}"};
  const auto middle = [](const Keys& all) {
    return Light(small_scene("open-sea", kDarkNight + all)).at(80, 45).y * kLuxPerUnit;
  };
  const double expected = 0.5 / kPi * 100 * 0.6 / square(10);
  EXPECT_NEAR(middle(keys), expected, 0.1 * expected);
  EXPECT_LT(middle(keys + Keys{"objects.shade={mesh='box',floats=false,position=[0,54,-7]}"}), 0.1 * expected);
}

TEST(Lamps, LeaveTheExposureAloneFromFarBehindOrUnderWater) {
  const auto sky_level = [](const Keys& lamp) {
    return mean_level(draw(small_scene("open-sea", Keys{"sun.elevation=-40", "moon={}", "sky.visibility=1e6"} + lamp)),
                      0, 20);
  };
  const double unlit = sky_level({});
  EXPECT_GT(sky_level({"lights.a={position=[0,5,900],intensity=1e5}"}), 0.95 * unlit);
  EXPECT_GT(sky_level({"lights.a={position=[0,-30,-60],intensity=1e3}"}), 0.95 * unlit);
  EXPECT_LT(sky_level({"lights.a={position=[0,1,-60],intensity=1e3}"}), 0.8 * unlit);
}

TEST(Lamps, TurnWithTheirMount) {
  const Keys hull{"objects.a={mesh='box',scale=0.01,floats=false,position=[0,20,-30],heading=90}",
                  "camera={position=[0,20,0],pitch=0}"};
  const Light mounted(small_scene("open-sea", kDarkNight + hull + Keys{"lights.a={mount='a',position=[2,3,-5]}"}));
  const Light fixed(small_scene("open-sea", kDarkNight + hull + Keys{"lights.a.position=[5,23,-28]"}));
  EXPECT_EQ(std::ranges::max_element(mounted.planes.begin(), mounted.planes.begin() + std::ptrdiff_t{161} * 91) -
                mounted.planes.begin(),
            std::ranges::max_element(fixed.planes.begin(), fixed.planes.begin() + std::ptrdiff_t{161} * 91) -
                fixed.planes.begin());
}

TEST(Lamps, GlowInThinFogInProportionToItsDensity) {
  const auto glow = [](double visibility) {
    return Light(small_scene("open-sea", kDarkNight + Keys{fmt::format("sky.visibility={}", visibility),
                                                           "camera={position=[0,3,0],pitch=0}",
                                                           "lights.a={position=[0,4,-12],intensity=1e4}"}))
        .at(60, 30)
        .y;
  };
  EXPECT_NEAR(glow(1000) / glow(3000), 3, 0.15);
}

}  // namespace
}  // namespace spindrift
