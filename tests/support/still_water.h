// Flat, clear water under an even sky, where light has closed forms.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "host/io/exr.h"
#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {

class WaterLight : public InFolder {
 protected:
  // Flat water that only absorbs, under an even sky of radiance 1.
  static SceneDescription still(const Keys& keys) {
    const std::vector<float> sky(std::size_t{64} * 32, 1);
    write_exr("sky.exr", {64, 32}, {{"R", sky.data(), 1}, {"G", sky.data(), 1}, {"B", sky.data(), 1}});
    return small_scene("open-sea",
                       Keys{"sky={type='hdri',file='sky.exr',visibility=1e6}", "wind.speed=0", "waves.local.height=0",
                            "water={absorption=[0.3,0.1,0.02],scattering=[0,0,0]}"} +
                           keys);
  }

  static void expect_transmitted(const Vec3f& ratio, double metres) {
    const Vec3d error{ratio.x / std::exp(-0.3 * metres) - 1, ratio.y / std::exp(-0.1 * metres) - 1,
                      ratio.z / std::exp(-0.02 * metres) - 1};
    fmt::print("{:.1f} m: {:+.2f}% {:+.2f}% {:+.2f}%\n", metres, 100 * error.x, 100 * error.y, 100 * error.z);
    for (const double part : {error.x, error.y, error.z}) EXPECT_LT(std::abs(part), 0.02);
  }

  static Vec3f over(const Vec3f& a, const Vec3f& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
};

}  // namespace spindrift
