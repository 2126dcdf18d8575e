#include <gtest/gtest.h>

#include <algorithm>

#include "host/io/image.h"
#include "host/scene/scene.h"
#include "kernels/film/view_mode.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

TEST(Samples, AtOneASlantedHorizonIsSmoothedTowardTheTrueEdge) {
  SceneDescription scene =
      small_scene("open-sea", {"wind.speed=0", "camera.roll=7", "camera.pitch=0", "sun.azimuth=180", "sun.elevation=60",
                               "water.type=ocean", "waves.local={height=0.3,period=2}", "camera.position=[0,3,0]",
                               "sky.visibility=1e6"});
  const Image one = draw(scene);
  const Image ids = draw(scene, ViewMode::kId);
  // Down each column the light summed across the edge should grow evenly, and not in steps of a pixel.
  double largest_step = 0;
  double contrast = 0;
  for (int x = 20; x < 140; ++x) {
    int edge = 0;
    while (pixel_at(ids, x, edge).x == 0) ++edge;
    contrast += (pixel_at(one, x, edge - 3).y - pixel_at(one, x, edge + 1).y) / 120.0;
    if (pixel_at(ids, x + 1, edge - 1).x != 0)
      largest_step = std::max<double>(largest_step, pixel_at(one, x, edge - 1).y - pixel_at(one, x + 1, edge - 1).y);
  }
  EXPECT_GT(contrast, 15);
  EXPECT_LT(largest_step, 0.5 * contrast);
}

}  // namespace
}  // namespace spindrift
