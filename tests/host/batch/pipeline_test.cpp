#include "host/batch/pipeline.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <memory>
#include <span>
#include <vector>

#include "host/render/backend.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "spindrift/backend_choice.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Pipeline, DrawsOnlyAFewFramesAheadOfASlowSinkAndKeepsTheirOrder) {
  const SceneDescription scene = small_scene("classic");
  const Backend backend = choose_backend(BackendChoice::kCpu, 3);
  std::atomic<int> begun = 0;
  std::vector<int> delivered;
  int farthest_ahead = 0;
  backend.run([&] {
    Pipeline(std::make_shared<World>(scene), backend, {}, 40)
        .run({std::span(scene.output.frames).first(40), true, [&](int) { return ++begun, scene; }},
             [&](const PictureBand& band) {
               usleep(20'000);
               farthest_ahead = std::max(farthest_ahead, begun - static_cast<int>(delivered.size()));
               delivered.push_back(band.frame);
             });
  });
  EXPECT_LE(farthest_ahead, 6);
  EXPECT_THAT(delivered, testing::ElementsAreArray(scene.output.frames.data(), 40));
}

}  // namespace
}  // namespace spindrift
