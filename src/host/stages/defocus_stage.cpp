#include "host/stages/defocus_stage.h"

#include <cstddef>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "kernels/film/bloom.h"
#include "kernels/film/defocus.h"
#include "kernels/film/film.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

// Lays the slices out in one array. With no array, it only counts their floats.
struct SliceStack {
  struct Level {
    Slice near, far, whole;
    BloomLevel blurred_near, blurred_far;
  };

  std::size_t floats = 0;
  Slice sharp{};
  std::vector<Level> levels;

  SliceStack(float* planes, PixelRect rect, int picture_width) {
    const auto take = [&](int count, const Extent& extent) {
      float* start = planes != nullptr ? planes + floats : nullptr;
      floats += static_cast<std::size_t>(count) * extent.width * extent.height;
      return start;
    };
    const auto slice = [&](int radius, bool is_last) {
      Slice made{nullptr, rect, to_float(radius), is_last};
      made.planes = take(Slice::kPlanes, made.bordered());
      return made;
    };
    const auto blurred = [&] {
      return BloomLevel{take(Layer<float>::kPlanes, {rect.width, rect.height}), rect.width, rect.height};
    };
    sharp = slice(kSharpSliceRadius, false);
    for (int left = defocus_levels(picture_width); left > 0; --left) {
      rect = {rect.x / 2, rect.y / 2, (rect.x + rect.width + 1) / 2 - rect.x / 2,
              (rect.y + rect.height + 1) / 2 - rect.y / 2};
      const bool is_last = left == 1;
      levels.push_back({slice(kSliceRadius, is_last), slice(kSliceRadius, is_last), slice(kSliceRadius, is_last),
                        blurred(), blurred()});
    }
  }
};

}  // namespace

MemoryNeed DefocusStage::memory_needed(const MemoryQuery& job) {
  const std::size_t floats =
      job.scene.camera.f_stop ? SliceStack(nullptr, job.drawn, job.scene.output.width).floats : 0;
  return {floats * sizeof(float), kLowerPictureSize};
}

void DefocusStage::blur(const FrameState& frame, const Film& film) {
  const int width = frame.world.scene.output.width;
  planes_.resize(SliceStack(nullptr, frame.film.rect, width).floats);
  const SliceStack stack(planes_.data(), frame.film.rect, width);

  const auto cut = [&](const auto& kernel, const Slice& slice, bool is_blurred) {
    device_.run(kernel);
    device_.run(MirrorSliceBorder{slice});
    if (is_blurred) device_.run(FindRowReach{slice});
  };
  cut(CutSharpSlice{film, frame.film.row(kInverseDepthPlane, 0), frame.camera.blur, stack.sharp}, stack.sharp, true);
  SliceStack::Level last{stack.sharp, stack.sharp, stack.sharp, {}, {}};
  for (const SliceStack::Level& level : stack.levels) {
    cut(CutNextSlice{last.near, Side::kNear, level.near}, level.near, true);
    cut(CutNextSlice{last.far, Side::kFar, level.far}, level.far, true);
    cut(CutNextSlice{last.whole, Side::kBoth, level.whole}, level.whole, false);
    last = level;
  }
  last = {};
  for (std::size_t i = stack.levels.size(); i-- > 0;) {
    const SliceStack::Level& level = stack.levels[i];
    device_.run(BlurSlice{level.near, Side::kNear, level.whole, last.blurred_near, level.blurred_near});
    device_.run(BlurSlice{level.far, Side::kFar, level.whole, last.blurred_far, level.blurred_far});
    last = level;
  }
  device_.run(StackSlices{stack.sharp, last.blurred_near, last.blurred_far, film});
}

void DefocusStage::run(FrameState& frame) {
  if (!frame.goals.radiance || !frame.is_last_sample() || frame.camera.blur.radius_per_dioptre == 0) return;
  blur(frame, frame.film);
  for (int plane = 0; plane < frame.layers.plane_count(); plane += 3)
    blur(frame, frame.layers.colour_from(plane, frame.film));
}

}  // namespace spindrift
