// One drawing of a scene.
#pragma once

#include <vector>

#include "host/scene/scene.h"
#include "kernels/shading/diagnostic_views.h"

namespace spindrift {

// What is wanted of each frame.
struct Rendition {
  ViewMode mode = ViewMode::kBeauty;
  bool is_linear = false;
  int passes = 0;  // see PixelLayout; only if linear
  bool may_be_cut = true;
  bool wants_boxes = false;
  bool may_be_compressed = false;  // by the device, if it is of eight bits and drawn whole
};

struct Pass {
  Instant instant;
  PixelRect rect;  // of the whole picture; any part has the pixels that the whole would have
  Vec2d jitter;    // from each pixel's centre to its sample, in pixels
  ViewMode mode;
  int samples;
  PixelLayout layout;
  Extent piece;  // the most that is drawn at once; even, unless it is the whole picture
  bool wants_boxes = false;
  bool is_compressed = false;  // whether the result is a PNG file's IDAT chunk, and not pixels

  [[nodiscard]] std::size_t bytes() const {
    return static_cast<std::size_t>(rect.width) * rect.height * layout.pixel_bytes();
  }
  [[nodiscard]] std::size_t most_result_bytes() const;
  [[nodiscard]] std::vector<Pass> pieces() const;
};

Pass whole_frame(const Scene& scene, int frame, ViewMode mode = ViewMode::kBeauty);

// The whole frame, unless it is so large that it is better drawn in bands, top to bottom, and each band in pieces.
std::vector<Pass> bands_of(const Scene& scene, int frame, const Rendition& rendition);

}  // namespace spindrift
