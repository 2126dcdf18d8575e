// A masked sea, and the gap between a probe and what is drawn.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/png.h"
#include "host/render/pass_renderer.h"
#include "host/simulation/water_sampler.h"
#include "host/stages/raster_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/surface/sea_point.h"
#include "kernels/waves/surface_sample.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {

// The largest gap in height between the probe and what an overhead camera draws, away from folds.
inline double gap_to_drawn_surface(const Vec2d& centre, Keys keys) {
  keys.insert(keys.end(), {"camera.projection=orthographic", "camera.pitch=-90", "camera.extent=8", "output.width=256",
                           "output.height=256", "render.triangle_size=1",
                           fmt::format("camera.position=[{},50,{}]", centre.x, centre.y)});
  const World world(scene_with("open-sea", keys));
  PassRenderer renderer(world, open_cpu_device());
  const Pass pass = whole_frame(world.scene, 9);
  draw(renderer, pass);
  const VisibleSea sea = renderer.stage<RasterStage>().visible_sea();
  std::vector<Vec2d> places;
  std::vector<float> heights;
  for (int i = 0; i < 256 * 256; i += 7) {
    const Items<float> at{i % 256, i / 256, 1};
    const SeaPoint<float> point = sea_point(sea, pixel_ray(sea, at), sea_hit(sea, pixel_ray(sea, at)));
    if (jacobian(point.gradients) < 0.3f) continue;
    places.push_back(centre + Vec2d{at.x - 127.5, at.y - 127.5} * (8.0 / 256));
    heights.push_back(point.height);
  }
  EXPECT_GT(places.size(), 5000U);
  const std::vector<WaterSample> samples = ProbedSea(world.scene).at(pass.instant.time, places);
  double gap = 0;
  for (std::size_t i = 0; i < samples.size(); ++i)
    gap = std::max<double>(gap, std::abs(samples[i].displacement.y - heights[i]));
  fmt::print("largest gap: {:.4f} m\n", gap);
  return gap;
}

class Mask : public InFolder {
 protected:
  // Four quarters: black in the north-west, mid-grey in the north-east, white in the south.
  Mask() {
    Image picture(16, 16);
    for (int i = 0; i < 256; ++i) std::fill_n(&picture.pixels[3 * i], 3, i / 16 >= 8 ? 255 : i % 16 >= 8 ? 128 : 0);
    prepare_to_write("shot/lee.png", {});
    write_png("shot/lee.png", picture.view(), Encoding::kData);
    write_file("shot/scene.toml",
               "sea.mask = { file = 'lee.png', center = [100, 0], size = [200, 100] }\nwaves.a.type = "
               "'swell'\nwaves.b.type = 'gerstner'");
  }
};

}  // namespace spindrift
