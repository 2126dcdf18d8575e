#include "host/stages/film_stage.h"

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/frame/pass.h"
#include "host/frame/stage.h"
#include "host/scene/scene.h"
#include "kernels/film/bloom.h"
#include "kernels/film/film.h"
#include "kernels/film/resolve.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

// With no memory yet. The widest blur is a fixed share of the picture, so that bloom looks alike at any size.
std::vector<BloomLevel> bloom_levels_of(const SceneDescription::Output& output) {
  constexpr int kNarrowest = 24;  // pixels; taste
  std::vector<BloomLevel> levels;
  BloomLevel level{nullptr, output.width, output.height};
  do {
    level = levels.emplace_back(BloomLevel{nullptr, (level.width + 1) / 2, (level.height + 1) / 2});
  } while (max(level.width, level.height) > kNarrowest);
  return levels;
}

std::size_t floats_in(std::span<const BloomLevel> levels) {
  std::size_t count = 0;
  for (const BloomLevel& level : levels) count += std::size_t{3} * level.width * level.height;
  return count;
}

// The PNG kernels read whole words.
std::size_t image_bytes(const Pass& pass) { return (pass.bytes() + 3) / 4 * 4; }

}  // namespace

MemoryNeed FilmStage::memory_needed(const MemoryQuery& job) {
  const std::size_t bloom = job.scene.render.bloom > 0 ? floats_in(bloom_levels_of(job.scene.output)) : 0;
  return {image_bytes(job.pass) + bloom * sizeof(float), kLowerPictureSize};
}

void FilmStage::gather_bloom(const FrameState& frame) {
  bloom_levels_ = bloom_levels_of(frame.world.scene.output);
  bloom_.resize(floats_in(bloom_levels_));
  float* next = bloom_.data();
  for (BloomLevel& level : bloom_levels_) level.planes = std::exchange(next, next + floats_in({&level, 1}));

  const Film& film = frame.film;
  const PixelRect& rect = frame.region.rect;
  device_.run(DownsampleBloom{{film.planes, film.rect.width, film.rect.height},
                              {film.rect.x, film.rect.y},
                              bloom_levels_.front(),
                              {rect.x / 2, rect.y / 2, (rect.width + 1) / 2, (rect.height + 1) / 2}});
}

void FilmStage::spread_bloom() {
  const std::vector<BloomLevel>& levels = bloom_levels_;
  const int last = static_cast<int>(levels.size()) - 1;
  for (int i = 1; i <= last; ++i)
    device_.run(DownsampleBloom{levels[i - 1], {0, 0}, levels[i], {0, 0, levels[i].width, levels[i].height}});
  // Each width gets an equal share of the light, which gives the inverse-square skirt of a real lens.
  for (int i = last - 1; i >= 0; --i)
    device_.run(UpsampleBloom{levels[i], levels[i + 1], to_float(last - i) / to_float(last - i + 1)});
}

void FilmStage::resolve(const FrameState& frame) {
  const SceneDescription::Render& settings = frame.world.scene.render;
  const float gain = exp2(static_cast<float>(settings.exposure.at(frame.region.instant)));
  device_.run(ResolveFilm{frame.film, frame.region.rect, frame.region.samples == 1,
                          settings.bloom > 0 ? bloom_levels_.front() : BloomLevel{}, static_cast<float>(settings.bloom),
                          frame.lighting.metered_exposure * gain, gain, settings.tone_curve, frame.region_image()});
}

void FilmStage::run(FrameState& frame) {
  image_.resize(image_bytes(frame.pass));
  frame.image = {image_.data(), frame.pass.rect.width, frame.pass.layout};
  if (!frame.is_last_sample()) return;
  if (frame.goals.gathers_bloom) gather_bloom(frame);
  if (frame.goals.spreads_bloom) spread_bloom();
  if (frame.goals.resolves) resolve(frame);
}

}  // namespace spindrift
