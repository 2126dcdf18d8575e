#include "host/render/pass.h"

#include "host/render/png_stage.h"

namespace spindrift {
namespace {

std::vector<Pass> cut(const Pass& pass, const Extent& most) {
  std::vector<Pass> parts;
  const PixelRect& rect = pass.rect;
  for (int y = 0; y < rect.height; y += most.height) {
    for (int x = 0; x < rect.width; x += most.width) {
      parts.emplace_back(pass).rect = {rect.x + x, rect.y + y, min(most.width, rect.width - x),
                                       min(most.height, rect.height - y)};
    }
  }
  return parts;
}

}  // namespace

std::size_t Pass::most_result_bytes() const {
  return is_compressed ? PngStage::most_bytes({rect.width, rect.height}, layout.pixel_bytes()) : bytes();
}

std::vector<Pass> Pass::pieces() const { return cut(*this, piece); }

Pass whole_frame(const Scene& scene, int frame, ViewMode mode) {
  const bool is_beauty = mode == ViewMode::kBeauty;
  return {scene.instant(frame),
          {0, 0, scene.output.width, scene.output.height},
          {0, 0},
          mode,
          is_beauty ? scene.render.samples : 1,
          {is_beauty && scene.render.is_transparent ? PixelFormat::kRgba : PixelFormat::kRgb},
          {scene.output.width, scene.output.height}};
}

std::vector<Pass> bands_of(const Scene& scene, int frame, const Rendition& rendition) {
  Pass pass = whole_frame(scene, frame, rendition.mode);
  pass.wants_boxes = rendition.wants_boxes;
  if (rendition.is_linear) pass.layout = {PixelFormat::kLinear, rendition.passes};
  const auto [x, y, width, height] = pass.rect;
  // 8K is drawn whole. Past it, triangles grow with the square of the width and crowd at the horizon, so bands are cut
  // too.
  const bool is_small = max(width, height) <= 8192 && width * height <= 36'000'000;
  pass.is_compressed = is_small && rendition.may_be_compressed && !rendition.is_linear;
  if (is_small || !rendition.may_be_cut) return {pass};
  pass.piece = {2048, pass.layout.pixel_bytes() > 20 ? 512 : 1024};
  return cut(pass, {width, pass.piece.height});
}

}  // namespace spindrift
