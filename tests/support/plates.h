// Renders EXR plates, and reads their passes and cameras.
#pragma once

#include <ImfStandardAttributes.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "host/io/json.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {

class Plates : public InFolder {
 protected:
  static void render(const Keys& keys, const Words& options) {
    Words words{"render", "open-sea", "-s", "320x180", "--set", "sea.resolution=64", "-f", "1"};
    for (const std::string& key : keys) words = words + Words{"--set", key};
    const Outcome outcome = run(words + options);
    EXPECT_EQ(outcome.status, 0) << outcome.log;
  }

  // Of any built-in scene, with no bloom. Its metadata goes to plate.json.
  static ExrFile plate(const std::string& scene, const Keys& keys, const std::string& aovs = "depth",
                       const Words& options = {}) {
    Words words{"render", scene, "-o", "plate.exr", "--metadata", "plate.json", "--aov", aovs};
    for (const std::string& key :
         Keys{"output={width=160,height=90,frames=15}", "sea.resolution=64", "render.bloom=0"} + keys)
      words = words + Words{"--set", key};
    const Outcome outcome = run(words + options);
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    return ExrFile("plate.exr");
  }

  static void write_even_sky(float level) {
    const std::vector<float> sky(std::size_t{64} * 32, level);
    write_exr("sky.exr", {64, 32}, {{"R", sky.data(), 1}, {"G", sky.data(), 1}, {"B", sky.data(), 1}});
  }

  static Vec3d layer(const ExrFile& file, const std::string& name, int x, int y) {
    return {file.at(name + ".X", x, y), file.at(name + ".Y", x, y), file.at(name + ".Z", x, y)};
  }

  // Pixels, and metres along the view.
  static Vec3d seen_at(const ExrFile& file, const Vec3d& place) {
    const Imath::V3d point(place.x, place.y, place.z);
    const Imath::V3d ndc = point * Imf::worldToNDC(file.header);
    return {ndc.x * file.width, ndc.y * file.height, (point * Imf::worldToCamera(file.header)).z};
  }

  static Vec3d seen_at(const Json& metadata, const Vec3d& place) {
    const auto row = [&](int i) {
      const std::array<double, 4> m = metadata["camera"]["world_to_pixel"][i];
      return dot(Vec3d{m[0], m[1], m[2]}, place) + m[3];
    };
    return {row(0) / row(3), row(1) / row(3), row(3)};
  }

  static double drop(const Vec3d& place, const Vec3d& eye) {
    return dot(horizontal(place - eye), horizontal(place - eye)) / (2 * 6.371e6);
  }
};

}  // namespace spindrift
