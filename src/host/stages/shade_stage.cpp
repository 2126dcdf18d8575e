#include "host/stages/shade_stage.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/lighting.h"
#include "host/frame/rectangles.h"
#include "host/frame/stage.h"
#include "host/noise/noise_tables.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/sea/sea.h"
#include "host/stages/ground_maps.h"
#include "host/world/ocean.h"
#include "host/world/water.h"
#include "kernels/device/device.h"
#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/objects/object_layer.h"
#include "kernels/objects/occlusion.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/classic.h"
#include "kernels/shading/ground_lighting.h"
#include "kernels/shading/lamps_in_air.h"
#include "kernels/shading/lamps_on_sea.h"
#include "kernels/shading/object_reflections.h"
#include "kernels/shading/physical.h"
#include "kernels/shading/seabed_and_objects.h"
#include "kernels/shading/shade_land.h"
#include "kernels/shading/shade_objects.h"
#include "kernels/shading/shade_pixels.h"
#include "kernels/shading/shade_submerged.h"
#include "kernels/shading/split_sample.h"
#include "kernels/sky/night_sky.h"
#include "kernels/sky/shade_sky.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/noise.h"

namespace spindrift {
namespace {

// Smith's Lambda, for a sea whose slopes have deviation `sigma` toward the sun.
float shadowing_of(float sun_sine, float sigma) {
  return mean_positive_part(sun_sine, sigma) / max(sun_sine, 1e-4f) - 1;
}

// Fitted: to path traces. The higher crests are the steeper ones in a narrow spectrum, and more so if they are
// sharpened.
float grazing_gain(const Sea& sea) {
  constexpr double kRounded = 1.6f, kPerSharpness = 6.0f, kMostSharpness = 0.19;
  const double sharpness = std::min(sea.choppiness * std::sqrt(sea.mean_square_slope), kMostSharpness);
  return static_cast<float>(square(sea.narrowness) * (kRounded + kPerSharpness * sharpness));
}

SinCos<float> glint_phase(const Sea& sea, double time) {
  constexpr double kCyclesPerSecond = 1.6;  // a facet glints twice in each; taste
  const double cycles = std::max(std::round(kCyclesPerSecond * sea.repeat_period), 1.0);
  return sincos_turns(static_cast<float>(std::fmod(sea.clock(time) / sea.repeat_period * cycles, 1)));
}

PhysicalShading physical_shading(const FrameState& frame, TexelPair* white_noise, const SampleParts& parts) {
  const Sea& sea = *frame.world.ocean.sea;
  constexpr double kInCatsPaws = 0.25;  // of the slopes that only glitter shows; fitted: to Cox and Munk's variance
  const double left_for_glitter = sea.glitter_variance * (sea.has_gusts ? 1 - kInCatsPaws : 1);
  const Lighting& lighting = frame.lighting;
  const WaterColours water = water_colours(frame.world.scene.water);
  const Vec2d anchor{std::fmod(frame.camera.anchor.x, 256), std::fmod(frame.camera.anchor.y, 256)};
  return {
      .sky = lighting.sky,
      .clouds = lighting.clouds.layer,
      .glints = {white_noise, convert<float>(anchor), glint_phase(sea, frame.instant.time)},
      .sky_irradiance = lighting.daylight.sky_irradiance,
      .cloud_glow = lighting.daylight.cloud_glow,
      .deep_water = water.deep,
      .bubbly_water = water.bubbly,
      .back_lit_water = water.thin,
      // A tilt turns a mirrored ray by twice its angle.
      .sun_slope_variance = lighting.sun_variance / 4 + static_cast<float>(left_for_glitter / 2),
      .sea_slopes = sea.slopes,
      .grazing_gain = grazing_gain(sea),
      .smith_lambda = max(
          shadowing_of(lighting.sky.sun_direction.y, static_cast<float>(std::sqrt(sea.mean_square_slope / 2))), 0.0f),
      .inverse_height_sigma = 1 / max(static_cast<float>(sea.height_deviation), 1e-6f),
      .ripple_slope_variance = static_cast<float>(left_for_glitter / 2),
      .parts = parts};
}

std::size_t cloud_samples_in(const PixelRect& rect) {
  const Extent extent = CloudBackdrop::extent_of(rect);
  return static_cast<std::size_t>(extent.width) * extent.height;
}

}  // namespace

MemoryNeed ShadeStage::memory_needed(const MemoryQuery& job) {
  const std::size_t film = job.drawn_pixels() * film_planes(job.scene.has_alpha()) * sizeof(float);
  const int layer_planes = FilmLayers::of(job.pass.layout, job.drawn).plane_count();
  const std::size_t layers =
      layer_planes > 0 ? job.drawn_pixels() * (layer_planes + SampleParts::kPlanes) * sizeof(float) : 0;
  const bool has_background = !job.scene.objects.empty() && job.pass.samples > 1;
  const std::size_t clouds = job.scene.sky.has_backdrop() ? cloud_samples_in(job.drawn) * sizeof(Quad<float>) : 0;
  const std::size_t scratch =
      job.scene.objects.empty() ? 0 : job.drawn_pixels() * (2 * sizeof(Quad<float>) + sizeof(float));
  return {film * (has_background ? 2 : 1) + layers + scratch + clouds + GroundMaps::bytes_needed(job.scene) +
              byte_map_pairs(1 << kWhiteNoiseSizeLog2) * sizeof(TexelPair),
          kLowerPictureSize};
}

ShadeStage::ShadeStage(Device& device, const Inputs& inputs)
    : device_(device), ground_(std::make_unique<GroundMaps>(device)) {
  if (inputs.has_glints) white_noise_.assign(white_noise_map());
}

ShadeStage::~ShadeStage() = default;

Film ShadeStage::background_layer(const Film& film) {
  if (film.weight == 1) return film;
  background_.resize(planes_.size());
  return {background_.data(), film.rect, 1, true, film.has_alpha, film.is_sky_clear};
}

ReflectionPlanes ShadeStage::reflection_planes(const FrameState& frame) {
  const std::size_t pixels = object_scratch_.size() / 2;
  return {reflection_sharpness_.fill_with_zeros(pixels), object_scratch_.data(), object_scratch_.data() + pixels,
          frame.sample};
}

void ShadeStage::prepare_layers(FrameState& frame) {
  const PixelRect& rect = frame.film.rect;
  FilmLayers& layers = frame.layers = FilmLayers::of(frame.pass.layout, rect);
  parts_ = {nullptr, layers.size};
  if (layers.plane_count() == 0) return;
  layers.planes = frame.sample == 0 ? layers_.fill_with_zeros(area_of(rect) * layers.plane_count()) : layers_.data();
  parts_.planes = part_planes_.fill_with_zeros(area_of(rect) * SampleParts::kPlanes);
}

const int* ShadeStage::holdouts(const FrameState& frame) {
  const SceneDescription& scene = frame.world.scene;
  if (!scene.has_holdouts()) return nullptr;
  if (frame.sample == 0) {
    std::vector<int> flags(scene.objects.size());
    std::ranges::transform(scene.objects, flags.begin(), &SceneObject::is_holdout);
    holdouts_.send(flags);
  }
  return holdouts_.data();
}

void ShadeStage::add_lamps_on_sea(const FrameState& frame, const PhysicalShading& physical, const Film& film) {
  const auto add = [&](const Film& to, float of_glitter, float of_foam, float of_body) {
    device_.run(AddLampsOnSea{frame.sea, physical, frame.instances, frame.lamps, to, of_glitter, of_foam, of_body});
  };
  add(film, 1, 1, 1);
  if (frame.layers.light_planes == 0) return;
  add(parts_.part(SampleParts::kGlitter), 1, 0, 0);
  add(parts_.part(SampleParts::kFoam), 0, 1, 0);
}

void ShadeStage::shade_surface(const FrameState& frame, const Film& film) {
  const SceneDescription& scene = frame.world.scene;
  const Ocean& ocean = frame.world.ocean;
  const Camera& camera = frame.camera;
  const PhysicalShading physical = physical_shading(frame, white_noise_.data(), parts_);
  const bool has_objects = !scene.objects.empty();
  const GroundLighting lit =
      ocean.coast || has_objects || camera.waterline.is_wet ? ground_->light(frame) : GroundLighting{};
  const double sight = visible_depth(scene.water);
  const bool shows_bed =
      ocean.coast && ocean.coast->terrain.heights().highest > -sight - ocean.displacement_bounds().highest;

  if (scene.render.shading == ShadingModel::kClassic) {
    device_.run(
        ShadePixels<ClassicShading>{frame.sea, {frame.lighting.sky, 1 / frame.lighting.metered_exposure}, film});
  } else if (has_objects || shows_bed) {
    const ReflectionPlanes reflections = has_objects ? reflection_planes(frame) : ReflectionPlanes{};
    constexpr int kWholePattern = 4;  // samples, which need no filter
    device_.run(ShadePixels<SeabedAndObjectShading>{
        frame.sea,
        {physical, lit, frame.instances, static_cast<float>(sight), reflections, frame.region.samples < kWholePattern},
        film});
    if (has_objects) device_.run(AddObjectReflections{reflections, film});
    if (has_objects && frame.layers.light_planes > 0)
      device_.run(AddObjectReflections{reflections, parts_.part(SampleParts::kReflection)});
  } else {
    device_.run(ShadePixels<PhysicalShading>{frame.sea, physical, film});
  }
  if (frame.lamps.count > 0) add_lamps_on_sea(frame, physical, film);
  if (ocean.coast) device_.run(ShadeLand{frame.sea, physical, lit, frame.instances, film, frame.lamps});
  if (!camera.waterline.is_wet) return;
  const auto shade_submerged = [&]<bool HasObjects>() {
    device_.run(ShadeSubmerged<HasObjects>{frame.sea, physical, lit, frame.instances, ground_->shafts(frame, lit),
                                           max(camera.waterline.above_eye, 0.0f), static_cast<float>(camera.sight),
                                           film});
  };
  has_objects ? shade_submerged.operator()<true>() : shade_submerged.operator()<false>();
}

// A clear sky is only a table, which the surface's kernel has already looked up.
void ShadeStage::shade_sky(const FrameState& frame, const Film& film) {
  const Lighting& lighting = frame.lighting;
  constexpr int kLargePicture = 1600;  // pixels across; taste
  CloudBackdrop backdrop{nullptr, frame.sea.visibility, frame.camera.view,
                         frame.world.scene.output.width >= kLargePicture};
  if (lighting.hdri) {
    device_.run(ShadePanorama{*lighting.hdri, frame.sea.visibility, frame.camera.view, film});
  } else if (lighting.sky.env_map != nullptr) {
    cloud_backdrop_.resize(cloud_samples_in(film.rect));
    backdrop.samples = cloud_backdrop_.data();
    device_.run(MarchClouds{lighting.cloudy_sky(), backdrop});
    if (backdrop.skips_rows) device_.run(FillCloudRows{backdrop});
    device_.run(ShadeClouds{lighting.sky, backdrop, film});
  }
  if (lighting.night.shows() && frame.camera.view.projection.is_perspective())
    device_.run(ShadeNightSky{lighting.night, backdrop, film});
}

void ShadeStage::shade_objects(const FrameState& frame, const Film& background) {
  const PhysicalShading physical = physical_shading(frame, white_noise_.data(), parts_);
  const ObjectLayer& layer = frame.objects_for_light;
  const std::size_t pixels = object_scratch_.size() / 2;
  auto* shares = reinterpret_cast<float*>(object_scratch_.data() + pixels);
  const OcclusionPlanes occlusion{object_scratch_.data(), shares, shares + pixels};
  device_.run(TraceOcclusion{frame.sea, layer, frame.sample, occlusion});
  device_.run(FilterOcclusion{occlusion, {layer.rect.width, layer.rect.height}, frame.camera.view.projection});
  device_.run(ShadeObjects{frame.sea, layer, physical,
                           water_optics(frame.world.scene.water, physical.sky.sun_direction,
                                        physical.sky.sun_irradiance, physical.sky_irradiance),
                           max(frame.camera.waterline.above_eye, 0.0f), frame.sample * square(layer.supersampling),
                           occlusion.filtered, background, frame.film, frame.lamps, holdouts(frame), frame.layers});
}

void ShadeStage::run(FrameState& frame) {
  if (!frame.goals.radiance) return;
  const SceneDescription& scene = frame.world.scene;
  const PixelRect& rect = frame.camera.view.projection.rect;
  const std::size_t pixels = area_of(rect);
  const bool has_alpha = scene.has_alpha();
  planes_.resize(film_planes(has_alpha) * pixels);
  frame.film = {planes_.data(),    rect,      1 / to_float(frame.region.samples),
                frame.sample == 0, has_alpha, scene.render.is_transparent};
  prepare_layers(frame);

  object_scratch_.resize(scene.objects.empty() ? 0 : 2 * pixels);
  const Film background = scene.objects.empty() ? frame.film : background_layer(frame.film);
  shade_surface(frame, background);
  if (!scene.render.is_transparent) shade_sky(frame, background);
  if (!scene.objects.empty()) shade_objects(frame, background);
  if (frame.layers.planes != nullptr)
    device_.run(SplitSample{frame.sea, frame.lighting.sky, parts_, frame.film, frame.layers});
  if (frame.lamps.count > 0) {
    device_.run(AddLampsInAir{frame.lamps, frame.camera.view, frame.sea.visibility, frame.film});
    if (frame.layers.light_planes > 0) device_.run(CompleteLayers{frame.film, frame.layers, Aov::kHaze, nullptr});
  }

  const auto judge = [&](const Results<float>& planes) {
    return colour_errors(Results<float>{planes.reference.first(3 * pixels), planes.candidate.first(3 * pixels)})
        .judge_light();
  };
  frame.checkpoint("linear colour", judge, planes_);
}

}  // namespace spindrift
