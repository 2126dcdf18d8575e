#include "kernels/sky/environment_map.h"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "host/base/angles.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(EnvironmentMaps, GiveBackASmoothSkyInEveryDirectionAtAnyBlur) {
  const auto sky = [](const Vec3f& ray) { return (ray + grey(2.0f)) * 1000.0f; };
  std::vector<Quad<float>> texels(env_map_offset(kEnvMapLevels));
  for (int i = 0; i < kEnvMapWidth * kEnvMapHeight; ++i)
    texels[i] = as_quad(sky(env_map_direction(Items<float>{i % kEnvMapWidth, i / kEnvMapWidth, 1})));
  std::vector<EnvBlock> blocks(texels.size());
  const std::unique_ptr<Device> device = open_cpu_device();
  for (int level = 1; level < kEnvMapLevels; ++level) device->run(ReduceEnvMap{texels.data(), level});
  for (int level = 0; level < kEnvMapLevels; ++level) device->run(PackEnvMap{texels.data(), blocks.data(), level});

  Dice dice(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3f ray = convert<float>(toward(dice.between(0, 360), dice.between(0, 90)));
    const auto blur = static_cast<float>(dice.log_between(0.001, 0.3));
    const Vec3f error = sample_env_map(blocks.data(), ray, blur) - sky(ray);
    // Half a step of the brightest channel, and the turn of a ray by the blur.
    for (const float channel : {error.x, error.y, error.z}) ASSERT_NEAR(channel, 0, 15 + 1000 * blur) << trial;
  }
}

}  // namespace
}  // namespace spindrift
