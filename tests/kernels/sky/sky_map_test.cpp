#include "kernels/sky/sky_map.h"

#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <vector>

#include "host/base/angles.h"
#include "host/world/daylight.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(SkyMaps, ReflectWhatAMarchOfTheAirGives) {
  const World world(small_scene("open-sea"));
  const std::unique_ptr<Device> device = open_cpu_device();
  Dice dice(1);
  for (const double elevation : {15.0, 70.0}) {
    const SkyModel model = sky_model(world.sky, world.sky.air->multi_scatter.data(), {elevation}, {});
    std::vector<Quad<float>> map(square(kSkyMapSize));
    std::vector<Quad<float>> with_gradients(map.size());
    device->run(BakeSkyMap{model, map.data()});
    device->run(AddSkyGradients{map.data(), with_gradients.data()});
    Sky sky{};
    sky.map = with_gradients.data();
    sky.sun_direction = convert<float>(toward(0, elevation));
    for (int trial = 0; trial < 500; ++trial) {
      const Vec3f ray = convert<float>(toward(dice.between(-180, 180), dice.log_between(0.1, 90)));
      const float marched = luminance(model.radiance(ray.y, dot(ray, sky.sun_direction)));
      ASSERT_NEAR(luminance(sky.radiance(ray, 0.0f)) / marched, 1, 0.005) << trial;
    }
  }
}

}  // namespace
}  // namespace spindrift
