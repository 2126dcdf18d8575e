// Scenes with a sloping bed, and regular waves on it.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {

class Shore : public InFolder {
 protected:
  // The sea lies to the north, and is 1 m deeper every 30 m.
  static inline const std::string kBeach = "seabed.beach={slope=0.0333333}";

  static SceneDescription shore(const std::string& bed, const std::string& waves) {
    return scene_with("open-sea", {bed, "waves.local=" + waves, "wind.speed=0", "sea.resolution=64", "sea.tiles=[900]",
                                   "camera.position=[0,900,0]"});
  }

  static std::string regular(double height, double from) {
    return fmt::format("{{type='gerstner',amplitude={},wavelength=156.131,steepness=0.02,from={}}}", height / 2, from);
  }

  static void write_heights(int side, const std::function<float(double, double)>& height) {
    std::vector<float> heights(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) {
      const Vec2d pixel = convert<double>(Vec2{i % side, i / side});
      heights[i] = height((pixel.x + 0.5) / side - 0.5, (pixel.y + 0.5) / side - 0.5);
    }
    write_exr("bed.exr", {side, side}, {{"Y", heights.data(), 1}});
  }
};

}  // namespace spindrift
