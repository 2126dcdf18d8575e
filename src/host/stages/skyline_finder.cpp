#include "host/stages/skyline_finder.h"

#include "host/frame/earth.h"
#include "host/frame/frame_state.h"
#include "kernels/film/skyline.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/find_skyline.h"
#include "kernels/surface/view.h"

namespace spindrift {

Skyline SkylineFinder::find(const FrameState& frame) {
  const View& view = frame.camera.view;
  const Projection& projection = view.projection;
  // It is kept by columns, so the picture must be nearly level.
  constexpr float kMaxTilt = 0.25f;
  const float tilt = view.right.y / -view.down.y;
  if (frame.region.samples > 1 || !projection.is_perspective() || frame.camera.waterline.is_wet ||
      !(view.down.y < 0 && abs(tilt) < kMaxTilt))
    return {};
  constexpr float kMargin = 1.5f;  // pixels
  const auto dip = static_cast<float>(horizon_dip(view.eye.y));
  // Off the view's axis, the horizon curves further down.
  const float widest = 1 + square(to_float(frame.camera.whole_size.width) / projection.scale);
  const float row = projection.centre.y + projection.scale * (view.ahead.y + dip * sqrt(widest)) / -view.down.y;
  Skyline skyline = Skyline::across(projection.rect);
  skyline.heights = heights_.fill_with_zeros(skyline.count);
  device_.run(FindSkyline{frame.mesh.screen, frame.mesh.cluster_count,
                          (row + kMargin - tilt * projection.centre.x) * kSubpixels, tilt, skyline});
  return skyline;
}

}  // namespace spindrift
