#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/render/pass_renderer.h"
#include "host/simulation/water_sampler.h"
#include "host/stages/raster_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "support/scenes.h"
#include "support/still_water.h"

namespace spindrift {
namespace {

TEST_F(WaterLight, TheWaterlineCrossesTheLensWithNoGapOrStrip) {
  for (const char* bed : {"wind.from=0", "seabed.depth=3"}) {
    const Keys keys{bed,
                    "wind.speed=4",
                    "waves.local.fetch=3000",
                    "camera={follow='surface',roll=20,pitch=0,fov=80}",
                    "sea.resolution=128",
                    "time.speed=3",
                    "render.triangle_size=3",
                    "camera.position=[{frame=0,value=[0,0.5,0]},{frame=100,value=[0,-0.5,0]}]"};
    const World world(small_scene("open-sea", keys));
    PassRenderer renderer(world, open_cpu_device());
    ProbedSea sea(world.scene);
    int halves = 0;
    for (int frame = 0; frame <= 100; frame += 2) {
      const Pass pass = whole_frame(world.scene, frame, ViewMode::kId);
      const Viewpoint view = report_of(renderer, pass).viewpoint;
      const std::vector<int> ids = renderer.stage<RasterStage>().visibility().read();
      std::vector<Vec3d> glass;
      std::vector<Vec2d> places;
      for (int i = 0; i < 161 * 91; ++i) {
        const Vec2d film = (convert<double>(Vec2{i % 161, i / 161}) + Vec2d{0.5, 0.5} - view.optics.centre) *
                           (1 / view.optics.scale.x);
        glass.push_back(view.eye + (view.ahead + view.right * film.x + view.down * film.y) * 0.1);
        places.push_back(horizontal(glass.back()));
      }
      const std::vector<WaterSample> water = sea.at(pass.instant.time, places);
      int wet = 0;
      for (int i = 0; i < 161 * 91; ++i) {
        const bool is_drawn_wet = ids[i] != kSkyId && (ids[i] & kSubmergedBit) != 0;
        const double under = water[i].displacement.y - glass[i].y;
        ASSERT_TRUE(std::abs(under) < 0.002 || is_drawn_wet == (under > 0))
            << bed << ", frame " << frame << ", pixel " << i << ": " << under;
        wet += is_drawn_wet ? 1 : 0;
      }
      halves += wet > 500 && wet < 161 * 91 - 500 ? 1 : 0;
    }
    EXPECT_GE(halves, 4);
  }
}

}  // namespace
}  // namespace spindrift
