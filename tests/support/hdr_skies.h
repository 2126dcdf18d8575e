// Even HDR skies, written to files.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/io/exr.h"
#include "support/command_line.h"
#include "support/scenes.h"

namespace spindrift {

class HdrSkies : public InFolder {
 protected:
  // 256x128 and uniform, but for one texel.
  static Keys sky_with(float level, float odd_texel, Keys keys = {}) {
    std::vector<float> values(std::size_t{256} * 128, level);
    values[42 * 256 + 160] = odd_texel;
    write_exr("sky.exr", {256, 128}, {{"R", values.data(), 1}, {"G", values.data(), 1}, {"B", values.data(), 1}});
    keys.insert(keys.end(), {"sky.type=hdri", "sky.file=sky.exr"});
    return keys;
  }

  static std::string refusal_of(const std::string& file) {
    return refusal([&] { scene_with("open-sea", {"sky.type=hdri", "sky.file=" + file}); });
  }
};

}  // namespace spindrift
