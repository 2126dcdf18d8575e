// Objects on flat water, where their images have closed forms.
#pragma once

#include <algorithm>
#include <string>

#include "host/io/files.h"
#include "host/scene/scene.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/triangle.h"
#include "support/command_line.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {

class Objects : public InFolder {
 protected:
  // Flat water, through a level lens of 200 pixels' focal length.
  static SceneDescription on_glass(const Keys& keys) {
    const bool has_lens = std::ranges::any_of(keys, [](const std::string& key) { return key.starts_with("camera="); });
    return small_scene(
        "open-sea", (has_lens ? Keys{} : Keys{"camera.fov=90"}) +
                        Keys{"wind.speed=0", "waves.local.height=0", "output={width=400,height=300}", "foam.amount=0",
                             "camera={position=[0,3,0],pitch=0}", "sun={elevation=45,azimuth=90}"} +
                        keys);
  }

  // The box of the pixels that an object changes by a third or more, within some rows.
  static PixelBox<int> changed(const Light& with, const Light& without, int first_row, int end_row,
                               float share = 0.33f) {
    PixelBox<int> box{9999, 9999, -1, -1};
    for (int y = first_row; y < end_row; ++y) {
      for (int x = 0; x < with.width; ++x) {
        if (abs(with.at(x, y).y / without.at(x, y).y - 1) > share)
          box = {min(box.left, x), min(box.top, y), max(box.right, x), max(box.bottom, y)};
      }
    }
    return box;
  }

  static std::string refusal_of(const std::string& name, const std::string& text) {
    write_file(name, text);
    return refusal([&] { scene_with("open-sea", {"objects.a.mesh=" + name}); });
  }
};

}  // namespace spindrift
