#include <gtest/gtest.h>

#include <memory>
#include <utility>
#include <vector>

#include "host/frame/object_labels.h"
#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/sight_rays.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

ON_EVERY_DEVICE(Labels);

// A box behind a wave and a sphere, a box that the frame cuts, and a speck.
World crowded_world() {
  return World(
      small_scene("open-sea", {"output={width=64,height=36}", "sea.resolution=32", "foam.amount=0", "spray.amount=0",
                               "sky.type=gradient", "render.triangle_size=16", "waves.local.height=0",
                               "waves.swell={type='gerstner',amplitude=1,wavelength=12,from=0}",
                               "camera={position=[0,2,0],pitch=0,heading=0,fov=60}",
                               "objects.a={mesh='box',scale=5,floats=false,position=[0,0,-18]}",
                               "objects.b={mesh='sphere',scale=1.5,floats=false,position=[1.3,2,-12]}",
                               "objects.c={mesh='box',scale=2,floats=false,position=[-7,4,-12]}",
                               "objects.d={mesh='box',scale=0.3,floats=false,position=[10,12,-55.43]}"}));
}

ObjectLabels labels_of(const World& world, std::unique_ptr<Device> device, const Extent& region = {64, 36}) {
  PassRenderer renderer(world, std::move(device));
  Pass pass = bands_of(world.scene, 1, {.wants_labels = true}).front();
  pass.region_size = region;
  return report_of(renderer, pass).labels;
}

void expect_alike(const ObjectLabels& expected, const ObjectLabels& found, double tolerance) {
  ASSERT_EQ(found.by_object().size(), expected.by_object().size());
  for (const auto& [object, label] : found.by_object()) {
    const ObjectLabel& other = expected.by_object().at(object);
    EXPECT_TRUE(label.mask() == other.mask()) << object;
    EXPECT_EQ(label.bounds.pass_edge && label.reaches_edge, object == 2);
    EXPECT_EQ(label.is_speck(), object == 3);
    for (const Sight sight : {kSightBehindWater, kSightBehindObject})
      EXPECT_NEAR(label.share(sight), other.share(sight), tolerance) << object;
    EXPECT_NEAR(*label.weber_contrast(), *other.weber_contrast(), tolerance) << object;
  }
}

TEST_P(Labels, AgreeWithTheReferenceBackEndAndAreTheSameInRegions) {
  const World world = crowded_world();
  const ObjectLabels whole = labels_of(world, open());
  ASSERT_EQ(whole.by_object().size(), 4U);
  EXPECT_GT(whole.by_object().at(0).share(kSightBehindWater), 0.1);
  EXPECT_GT(whole.by_object().at(0).share(kSightBehindObject), 0.1);
  expect_alike(labels_of(world, GetParam().open_reference()), whole, 0.01);
  expect_alike(whole, labels_of(world, open(), {32, 18}), 1e-9);
}

}  // namespace
}  // namespace spindrift
