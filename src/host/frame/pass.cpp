#include "host/frame/pass.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/frame/rectangles.h"
#include "host/scene/fingerprint.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "kernels/film/defocus.h"
#include "kernels/film/edge_blend.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/occlusion.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/froth_shadows.h"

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

PixelLayout linear_layout(const SceneDescription& scene, int passes) {
  constexpr std::size_t kMostMattes = 250;   // of objects
  constexpr std::size_t kLongestName = 240;  // OpenEXR would cut a longer one short
  PixelLayout layout{PixelFormat::kLinear, passes};
  if ((passes & kLightPasses) != 0 && scene.render.shading != ShadingModel::kPhysical)
    throw InputError("light passes need render.shading = \"physical\"");
  if (!layout.has(Aov::kMatte)) return layout;
  if (scene.objects.size() > kMostMattes)
    throw InputError("{} objects are past the limit of {} for mattes; use the id pass", scene.objects.size(),
                     kMostMattes);
  for (const SceneObject& object : scene.objects) {
    if (std::ranges::count(kMatteNames, object.name) > 0)
      throw InputError("objects.{0} would share the channel matte.{0} with the {0}; rename it", object.name);
    if (object.name.size() > kLongestName || object.name.find('\0') != std::string::npos)
      throw InputError("objects.{:.40} can't name a channel, which has at most {} bytes; rename it", object.name,
                       kLongestName);
  }
  layout.matte_count = kFirstObjectMatte + static_cast<int>(scene.objects.size());
  return layout;
}

}  // namespace

std::vector<Pass> Pass::regions() const { return cut(*this, region_size); }

PixelRect Pass::rect_to_draw(const SceneDescription& scene) const {
  if (mode != ViewMode::kBeauty) return rect;
  const int blur = max(camera_in(scene).f_stop ? defocus_margin(scene.output.width) : 0,
                       scene.has_white_water() ? froth_shadow_reach(usual_picture(scene).width) : 0) +
                   (scene.objects.empty() ? 0 : kOcclusionRadius);
  return overlap(widened(rect, kEdgeSearchRadius + blur, kEdgeSearchRows + blur), all_of(whole_size(scene)));
}

Pass whole_frame(const SceneDescription& scene, int frame, ViewMode mode) {
  const bool is_beauty = mode == ViewMode::kBeauty;
  return {scene.instant(frame),
          all_of(scene.output.canvas()),
          {0, 0},
          mode,
          is_beauty ? scene.render.samples : 1,
          {is_beauty && scene.has_alpha() ? PixelFormat::kRgba : PixelFormat::kRgb},
          scene.output.canvas()};
}

std::vector<Pass> bands_of(const SceneDescription& scene, int frame, const RenderOptions& options) {
  Pass pass = whole_frame(scene, frame, options.mode);
  pass.wants_labels = options.wants_labels;
  pass.wants_kinematics = options.wants_kinematics;
  // Labels give the contrast that a display shows.
  if (options.is_linear && (options.wants_display || options.wants_labels)) pass.display_layout = pass.layout;
  if (options.is_linear) pass.layout = linear_layout(scene, options.passes);
  const auto [x, y, width, height] = pass.rect;
  // 8K is drawn whole. Past it, triangles grow with the square of the width and crowd at the horizon, so bands are cut
  // too.
  const bool is_small = max(width, height) <= 8192 && width * height <= 36'000'000;
  pass.is_compressed = is_small && options.may_be_compressed && !options.is_linear && scene.output.overscan == 0;
  if (is_small || !options.may_be_cut) return {pass};
  pass.region_size = {2048, pass.layout.pixel_bytes() > 20 ? 512 : 1024};
  return cut(pass, {width, pass.region_size.height});
}

std::uint64_t picture_hash(const SceneDescription& scene, const RenderOptions& options) {
  return Fingerprint(scene.fingerprint).add(kViewModeNames[static_cast<int>(options.mode)]).add(options.passes).value();
}

}  // namespace spindrift
