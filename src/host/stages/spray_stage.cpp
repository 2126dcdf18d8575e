#include "host/stages/spray_stage.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "host/base/errors.h"
#include "host/frame/frame_state.h"
#include "host/frame/pass.h"
#include "host/frame/rectangles.h"
#include "host/frame/stage.h"
#include "host/noise/noise_tables.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/stages/rain_stage.h"
#include "host/stages/spray_emitters.h"
#include "host/world/daylight.h"
#include "host/world/spray_sources.h"
#include "host/world/water.h"
#include "kernels/device/buffer.h"
#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"
#include "kernels/spray/composite_spray.h"
#include "kernels/spray/draw_froth.h"
#include "kernels/spray/draw_mist.h"
#include "kernels/spray/froth_shadows.h"
#include "kernels/spray/particle.h"
#include "kernels/spray/spray_canvas.h"
#include "kernels/spray/spray_light.h"
#include "kernels/spray/sprite.h"
#include "kernels/spray/sprite_bins.h"
#include "kernels/surface/view.h"

namespace spindrift {
namespace {

// Mist is soft and lies deep, so it is drawn at only some pixels each way. A hull's has finer streaks than a crest's.
int mist_step_log2(const SceneDescription& scene) {
  const int least_samples = std::ranges::any_of(scene.objects, &SceneObject::may_throw_spray) ? 600 : 400;
  const int width = usual_picture(scene).width;
  return width >= 4 * least_samples ? 2 : width >= 2 * least_samples ? 1 : 0;
}

// To average its samples in, or to tell the layers what it covers.
bool needs_own_film(const Pass& pass) { return pass.samples > 1 || FilmLayers::of(pass.layout, {}).plane_count() > 0; }

// The sizes that the lists start at.
std::size_t first_sprites(const SceneDescription& scene) {
  constexpr std::size_t kPerColumn = 120;
  return kPerColumn * min(max(scene.output.width, scene.output.height), 1280);
}
std::size_t first_entries(const SceneDescription& scene, const PixelRect& rect) {
  return 3 * first_sprites(scene) + area_of(rect) / 2;
}

// Of its keyed position, and of any object that it follows. Its turning is left out.
Vec3f eye_velocity(const FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  const CameraSettings& camera = frame.pass.camera_in(scene);
  const auto position = [&](double frames) {
    const Instant instant = scene.instant(frame.instant.frame + frames);
    return camera.position.at(instant) +
           (camera.followed_object ? scene.objects[*camera.followed_object].rest_pose(instant).position : Vec3d{});
  };
  return scene.time.speed == 0
             ? Vec3f{}
             : convert<float>((position(0.5) - position(-0.5)) * (scene.output.fps / scene.time.speed));
}

SpriteProjector projector_of(const FrameState& frame, const SpriteList& list) {
  constexpr float kLargest = 0.3f;  // of the picture's width; taste
  const SceneDescription& scene = frame.world.scene;
  return {frame.camera.view,
          eye_velocity(frame),
          static_cast<float>(scene.render.shutter * scene.time.speed / (scene.output.fps * frame.region.samples)),
          frame.camera.blur,
          kLargest * to_float(max(scene.output.width, scene.output.height)),
          to_float(1 << mist_step_log2(scene)),
          frame.lighting.clouds.layer,
          frame.lighting.sky.sun_direction,
          list};
}

SprayLight light_of(const FrameState& frame, const SprayHaze& haze) {
  const Daylight& daylight = frame.lighting.daylight;
  return {frame.lighting.sky,
          daylight.sky_irradiance + daylight.cloud_glow * (1 - daylight.sunlit_fraction),
          daylight.sunlit_fraction,
          water_colours(frame.world.scene.water).within_foam,
          haze,
          frame.rain_veils,
          frame.lamps};
}

}  // namespace

MemoryNeed SprayStage::memory_needed(const MemoryQuery& job) {
  if (!has_sprites(job.scene)) return {};
  const SpriteBins bins = SpriteBins::over(job.drawn, mist_step_log2(job.scene));
  const std::size_t mean = needs_own_film(job.pass) ? film_planes(true) * job.drawn_pixels() : 0;
  const std::size_t mist =
      SprayEmitters::may_have_mist(job.scene) ? MistImage::kPlanes * area_of(bins.of(ParticleKind::kMist).rect) : 0;
  const std::size_t words = 2 * (bins.list_count() + job.drawn_pixels()) + 5 + mean + mist;
  const std::size_t lists =
      first_sprites(job.scene) * sizeof(Sprite) + first_entries(job.scene, job.drawn) * sizeof(int);
  return {SprayEmitters::bytes_needed(job) + noise_map_bytes() + with_room_to_grow(lists) + words * sizeof(int),
          "set spray.amount to 0"};
}

SpriteBins SprayStage::bin(const SpriteList& list, SpriteBins bins) {
  bins.sprites = list.sprites;
  bins.entries = entries_.data();
  bins.capacity = static_cast<int>(entries_.size());
  bins.counts = counts_.fill_with_zeros(bins.list_count() + 1);
  starts_.resize(counts_.size());
  bins.starts = starts_.data();
  device_.run(BinSprites{list, bins, false});
  device_.exclusive_scan(bins.counts, bins.starts, bins.list_count() + 1);
  device_.run(BinSprites{list, bins, true});
  needed_.resize(2);
  device_.download(needed_.data(), list.count, sizeof(int));
  device_.download(needed_.data() + 1, bins.starts + bins.list_count(), sizeof(int));
  is_unchecked_ = true;
  return bins;
}

void SprayStage::run(FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  if (!frame.goals.radiance || !is_used_) return;
  const SpraySources sources(frame.world);
  const bool has_particles = emitters_.plan(frame, sources);
  const int samples = frame.region.samples;
  if (!has_particles && sources.haze.extinction == 0 && !scene.has_rain() && samples == 1) return;

  const Film& film = frame.film;
  if (noise_.size() == 0) {
    // The map is static, so the frame need not wait for the copy.
    noise_.resize(froth_map().size());
    device_.upload(noise_.data(), froth_map().data(), noise_.bytes());
  }
  sprites_.resize(std::max(sprites_.size(), first_sprites(scene)));
  entries_.resize(std::max(entries_.size(), first_entries(scene, film.rect)));
  const SpriteList list{sprites_.data(), sprite_count_.fill_with_zeros(1),
                        min(static_cast<int>(sprites_.size()), SpriteBins::kMaxSprites)};
  if (has_particles) emitters_.emit(frame, sources, projector_of(frame, list));
  emit_rain(device_, frame, projector_of(frame, list));
  draw(frame, sources,
       {bin(list, SpriteBins::over(film.rect, mist_step_log2(scene))), noise_.data(), frame.sea.foam.lace,
        frame.sea.visibility, film});
}

void SprayStage::draw(const FrameState& frame, const SpraySources& sources, const SprayCanvas& canvas) {
  const Film& film = frame.film;
  const View& view = frame.camera.view;
  const int width = usual_picture(frame.world.scene).width;
  const Vec3f sun_in_view = view.to_view(frame.lighting.sky.sun_direction);
  froth_.resize(area_of(film.rect));
  froth_depths_.resize(froth_.size());
  const FrothImage froth{froth_.data(), froth_depths_.data()};
  device_.run(DrawFroth{canvas, froth, sun_in_view, view.to_view(Vec3f{0, 1, 0})});

  MistImage mist{nullptr, canvas.bins.of(ParticleKind::kMist).rect, mist_step_log2(frame.world.scene)};
  if (emitters_.has_mist()) {
    mist_.resize(MistImage::kPlanes * area_of(mist.rect));
    mist.planes = mist_.data();
    device_.run(DrawMist{canvas, frame.lighting.sky.air_extinction.y, mist});
  }

  Film mean{nullptr, film.rect, film.weight, film.is_first_sample, true};
  if (needs_own_film(frame.region)) {
    mean_.resize(film_planes(true) * area_of(film.rect));
    mean.planes = mean_.data();
  }
  const FrothShadows shadows{sun_in_view, to_float(froth_shadow_reach(width))};
  device_.run(
      CompositeSpray{canvas, froth, mist, view, light_of(frame, sources.haze), shadows, mean, frame.is_last_sample()});
  if (frame.layers.planes != nullptr && frame.is_last_sample())
    device_.run(CompleteLayers{film, frame.layers, Aov::kWhitewater, mean.row(kAlphaPlane, 0)});
}

bool SprayStage::grow_lists_that_overflowed() {
  if (!std::exchange(is_unchecked_, false)) return false;
  const auto grows = [](auto& list, std::size_t needed) {
    if (needed <= list.size()) return false;
    list.resize(with_room_to_grow(needed));
    return true;
  };
  if (needed_.data()[0] > SpriteBins::kMaxSprites)
    throw InputError("the spray needs more than the limit of {} particles; set spray.amount to 0",
                     SpriteBins::kMaxSprites);
  const bool has_more_sprites = grows(sprites_, needed_.data()[0]);
  return grows(entries_, needed_.data()[1]) || has_more_sprites;
}

}  // namespace spindrift
