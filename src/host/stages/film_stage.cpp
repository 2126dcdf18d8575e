#include "host/stages/film_stage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "host/frame/frame_state.h"
#include "host/frame/pass.h"
#include "host/frame/stage.h"
#include "host/io/primaries.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/stages/skyline_finder.h"
#include "kernels/film/bloom.h"
#include "kernels/film/film.h"
#include "kernels/film/grade.h"
#include "kernels/film/lens.h"
#include "kernels/film/resolve.h"
#include "kernels/film/skyline.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

// With no memory yet. The widest blur is a fixed share of the picture, so that bloom looks alike at any size.
std::vector<BloomLevel> bloom_levels_of(const SceneDescription::Output& output) {
  constexpr int kNarrowest = 24;  // pixels; taste
  std::vector<BloomLevel> levels;
  BloomLevel level{nullptr, output.canvas().width, output.canvas().height};
  int side = max(output.width, output.height);
  do {
    level = levels.emplace_back(BloomLevel{nullptr, (level.width + 1) / 2, (level.height + 1) / 2});
    side = (side + 1) / 2;
  } while (side > kNarrowest);
  return levels;
}

std::size_t floats_in(std::span<const BloomLevel> levels) {
  std::size_t count = 0;
  for (const BloomLevel& level : levels) count += std::size_t{3} * level.width * level.height;
  return count;
}

// A black body's colour: Planck's law, at a wavelength for each channel.
Vec3d black_body(double kelvin) {
  constexpr double kSecondRadiationConstant = 1.4388e7;  // nm K; measured: CODATA
  const auto radiance = [&](double nm) {
    return std::pow(nm, -5) / std::expm1(kSecondRadiationConstant / (nm * kelvin));
  };
  return {radiance(641), radiance(545), radiance(436)};  // fitted: to the colours of black bodies in Rec. 709
}

Grade grade_of(const FrameState& frame) {
  constexpr double kNeutral = 6500;       // K
  constexpr double kFullGrain = 0.08;     // of white; taste
  constexpr double kGrainsAcross = 1280;  // at the most; taste
  constexpr double kLeastCorner = 1e-3;   // keeps the falloff finite
  const SceneDescription& scene = frame.world.scene;
  const SceneDescription::Film& film = scene.film;
  const Vec3d light = black_body(film.white_balance);
  const Vec3f gains = convert<float>(black_body(kNeutral) * Vec3d{1 / light.x, 1 / light.y, 1 / light.z});
  const Vec2d half{0.5 * scene.output.width, 0.5 * scene.output.height};
  // A loop's grain repeats with it.
  const Instant& instant = frame.region.instant;
  const double moment = scene.time.loop ? frame.world.ocean.sea->clock(instant.time) : instant.frame;
  return {film.contrast != 1 || film.saturation != 1 || film.white_balance != kNeutral || film.vignette > 0,
          gains * (1 / luminance(gains)),
          static_cast<float>(film.saturation),
          static_cast<float>(film.contrast),
          convert<float>(half),
          static_cast<float>((1 / std::sqrt(std::max(1 - film.vignette, kLeastCorner)) - 1) / dot(half, half)),
          static_cast<float>(kFullGrain * film.grain),
          static_cast<float>(std::min(kGrainsAcross / scene.output.width, 1.0)),
          static_cast<int>(hash_combine(0, std::bit_cast<std::uint64_t>(moment)))};
}

// With no sun, or a blue one, what is bright enough to glow is taken for white.
Vec3f glint_colour(const Vec3f& sun) {
  return sun.x > 1e-20f ? component_min(sun * (1 / sun.x), grey(1.0f)) : grey(1.0f);
}

bool wraps_round(const FrameState& frame) { return frame.camera.face_map().lens.type == LensType::kEquirectangular; }

ColourMatrix to_linear_output(ColourSpace space, float gain) {
  const Imath::M33f matrix = between_primaries({}, primaries_of(space));
  const auto row = [&](int i) { return Vec3f{matrix[0][i], matrix[1][i], matrix[2][i]} * gain; };
  return {row(0), row(1), row(2)};
}

// The PNG kernels read whole words.
std::size_t image_bytes(const Pass& pass) { return (pass.bytes() + 3) / 4 * 4; }

}  // namespace

MemoryNeed FilmStage::memory_needed(const MemoryQuery& job) {
  const std::size_t bloom = job.scene.render.bloom > 0 ? floats_in(bloom_levels_of(job.scene.output)) : 0;
  return {image_bytes(job.pass) + SkylineFinder::bytes_needed(job.drawn) + bloom * sizeof(float), kLowerPictureSize};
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

void FilmStage::spread_bloom(bool wraps) {
  const std::vector<BloomLevel>& levels = bloom_levels_;
  const int last = static_cast<int>(levels.size()) - 1;
  for (int i = 1; i <= last; ++i)
    device_.run(DownsampleBloom{levels[i - 1], {0, 0}, levels[i], {0, 0, levels[i].width, levels[i].height}, wraps});
  // Each width gets an equal share of the light, which gives the inverse-square skirt of a real lens.
  for (int i = last - 1; i >= 0; --i)
    device_.run(UpsampleBloom{levels[i], levels[i + 1], to_float(last - i) / to_float(last - i + 1), wraps});
}

void FilmStage::resolve(const FrameState& frame) {
  const SceneDescription::Render& settings = frame.world.scene.render;
  const float gain = frame.linear_gain();
  const PixelRect window = frame.world.scene.output.window();
  // A lens's faces were anti-aliased before they were resampled.
  const bool is_direct = !frame.camera.face;
  ResolveFilm kernel{frame.film,
                     frame.layers,
                     frame.region.rect,
                     is_direct && frame.region.samples == 1,
                     is_direct ? skyline_.find(frame) : Skyline{},
                     settings.bloom > 0 ? bloom_levels_.front() : BloomLevel{},
                     static_cast<float>(settings.bloom),
                     frame.lighting.metered_exposure * gain,
                     to_linear_output(frame.world.scene.output.colour_space, gain),
                     glint_colour(frame.lighting.sky.sun_irradiance),
                     settings.tone_curve,
                     grade_of(frame),
                     frame.part_of(frame.image, frame.region.rect),
                     wraps_round(frame),
                     {window.x, window.y}};
  frame.report.display_gain = frame.lighting.metered_exposure;
  device_.run(kernel);
  if (!frame.pass.display_layout) return;
  kernel.image = frame.part_of(frame.pass.display_image(image_.data()), frame.region.rect);
  device_.run(kernel);
}

void FilmStage::run(FrameState& frame) {
  image_.resize(image_bytes(frame.pass));
  frame.image = {image_.data(), frame.pass.rect.width, frame.pass.layout};
  if (!frame.is_last_sample()) return;
  if (frame.goals.gathers_bloom) gather_bloom(frame);
  if (frame.goals.spreads_bloom) spread_bloom(wraps_round(frame));
  if (frame.goals.resolves) resolve(frame);
}

}  // namespace spindrift
