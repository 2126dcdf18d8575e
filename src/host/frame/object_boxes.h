// Where each object shows in a picture, above water.
#pragma once

#include <map>
#include <span>

#include "kernels/math/lanes.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/raster/triangle.h"

namespace spindrift {

struct ObjectBox {
  PixelBox<int> pixels;
  long area;
};

class ObjectBoxes {
 public:
  void add(int object, const ObjectBox& part) {
    ObjectBox& box = boxes_.try_emplace(object, ObjectBox{part.pixels, 0}).first->second;
    box = {{min(box.pixels.left, part.pixels.left), min(box.pixels.top, part.pixels.top),
            max(box.pixels.right, part.pixels.right), max(box.pixels.bottom, part.pixels.bottom)},
           box.area + part.area};
  }

  // `ids` are those of `drawn`, which holds `wanted`.
  void add(std::span<const int> ids, const PixelRect& drawn, const PixelRect& wanted) {
    for (int y = wanted.y; y < wanted.y + wanted.height; ++y) {
      for (int x = wanted.x; x < wanted.x + wanted.width; ++x) {
        const int object = row_of(ids.data(), y - drawn.y, drawn.width)[x - drawn.x] - kObjectId;
        if (object >= 0 && object < kMaxObjects) add(object, {{x, y, x, y}, 1});
      }
    }
  }

  [[nodiscard]] const std::map<int, ObjectBox>& by_object() const { return boxes_; }

 private:
  std::map<int, ObjectBox> boxes_;
};

}  // namespace spindrift
