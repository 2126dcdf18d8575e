#include "host/render/memory_plan.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/base/machine.h"
#include "host/coast/coast.h"
#include "host/frame/camera_clearance.h"
#include "host/frame/camera_mount.h"
#include "host/frame/lens_faces.h"
#include "host/frame/pass.h"
#include "host/frame/stage.h"
#include "host/objects/mesh_tables.h"
#include "host/render/backend.h"
#include "host/render/pass_renderer.h"
#include "host/render/patch_counts.h"
#include "host/render/stage_list.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/foam_simulation.h"
#include "host/simulation/ocean_simulation.h"
#include "host/simulation/surface_query.h"
#include "host/world/ocean.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/cuda/cuda_device.h"
#include "kernels/film/output_image.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"
#include "kernels/surface/patch.h"
#include "kernels/waves/evolve_spectrum.h"

namespace spindrift {
namespace {

struct Needs {
  std::size_t on_device = 0;  // for each renderer
  std::size_t beside_it = 0;  // for each renderer, on the host
  std::size_t picture = 0;    // on the host, with its encoder's copies
  std::size_t once = 0;       // on the host
  std::map<std::string_view, std::size_t> by_remedy;

  void add(std::size_t Needs::*part, const MemoryNeed& need) {
    this->*part += need.bytes;
    by_remedy[need.remedy] += need.bytes;
  }

  [[nodiscard]] std::size_t on_host(const Concurrency& concurrency, bool is_gpu) const {
    return once + concurrency.pictures * picture + concurrency.renderers * (beside_it + (is_gpu ? 0 : on_device));
  }

  [[nodiscard]] std::string_view what_to_lower() const {
    return std::ranges::max_element(by_remedy, {}, [](const auto& entry) { return entry.second; })->first;
  }
};

void add_world(const SceneDescription& scene, std::size_t cascade_count, Needs& needs) {
  // A keyed sea holds some nodes, and its foam keeps those of its past.
  constexpr std::size_t kFoamNodes = 24;
  const std::size_t modes =
      cascade_count * (scene.sea_tracks ? kHeldNodes * modes_per_field(scene.sea.resolution) +
                                              kFoamNodes * modes_per_field(plan_whitecaps(scene).size)
                                        : modes_per_field(scene.sea.resolution));
  needs.add(&Needs::once,
            {modes * (sizeof(ModeAmplitudes) + sizeof(ModeNumbers)) + coast_bytes(scene), kLowerResolution});
  if (!scene.objects.empty()) needs.add(&Needs::once, {MeshTables::bytes_needed(scene.objects), kUseLighterMeshes});
}

// cuFFT's work area is not known until it plans: allow twice its data, and a reserve for its code and for lists that
// grow.
void add_cufft(const SceneDescription& scene, std::size_t cascade_count, Needs& needs) {
  constexpr std::size_t kReserve = 256 << 20;
  const int fields = fields_per_transform(scene.sea.resolution, static_cast<int>(cascade_count) * kFieldCount);
  needs.on_device += kReserve;
  needs.add(&Needs::on_device,
            {2 * sizeof(Pair<float>) * fields * modes_per_field(scene.sea.resolution), kLowerResolution});
}

// `highest_wave` is in metres, and is 0 where the sea has not been prepared.
void add_surface_query(const SceneDescription& scene, double highest_wave, std::size_t cascade_count, Needs& needs) {
  const bool is_camera_low =
      scene.camera.position.at(scene.instant(scene.output.frames.front())).y < highest_wave + kCameraHousing;
  const MemoryNeed waves{SurfaceQuery::bytes_needed(scene, cascade_count), kLowerResolution};
  if (is_camera_low || scene.camera.follows_surface ||
      std::ranges::any_of(scene.objects, &SceneObject::follows_surface))
    needs.add(&Needs::on_device, waves);
  if (std::ranges::any_of(scene.objects, [](const SceneObject& object) { return object.inertia.has_value(); }))
    needs.add(&Needs::beside_it, waves);
}

void add_stages(const SceneDescription& scene, const Pass& band, std::size_t cascade_count, std::size_t patch_count,
                bool is_gpu, Needs& needs) {
  // Only a region that touches no edge of the picture has its whole margin.
  Pass inner = band.regions().front();
  const Extent canvas = scene.output.canvas();
  inner.rect.x = (canvas.width - inner.rect.width) / 2;
  inner.rect.y = (canvas.height - inner.rect.height) / 2;
  const std::vector<Pass> views = views_of(scene, inner);
  const Pass& largest = *std::ranges::max_element(views, {}, &Pass::bytes);
  // Buffers grow when one view is larger than the last, and when the camera comes to see more patches.
  PixelRect drawn = largest.rect_to_draw(scene);
  if (views.size() > 1 || inner.rect.width < canvas.width || inner.rect.height < canvas.height)
    drawn.height = with_room_to_grow(drawn.height);
  const MemoryQuery job{scene,
                        band,
                        drawn,
                        cascade_count,
                        with_room_to_grow(patch_count),
                        is_gpu,
                        largest.face ? rect_to_warp(scene, inner) : PixelRect{}};
  for (const StageType& stage : stage_types()) needs.add(&Needs::on_device, stage.memory_needed(job));
}

// An EXR file is written as it comes, and only its colour is copied. A PNG file is gathered, filtered and deflated
// whole.
void add_pictures(const SceneDescription& scene, const std::vector<Pass>& bands, Needs& needs) {
  const Pass& band = bands.front();
  needs.add(&Needs::picture, {most_result_bytes(band), kLowerPictureSize});
  if (band.is_compressed) return;
  const std::size_t width = band.rect.width;
  const auto encoder_for = [&](const PixelLayout& layout) {
    return width * (layout.format == PixelFormat::kLinear ? band.rect.height * 8
                                                          : scene.output.height * layout.pixel_bytes() * 2);
  };
  const std::size_t encoder = encoder_for(band.layout) + (band.display_layout ? encoder_for(*band.display_layout) : 0);
  if (bands.size() > 1) {
    needs.add(&Needs::once, {encoder + encoder / 2, kLowerPictureSize});
  } else {
    needs.add(&Needs::picture, {encoder, kLowerPictureSize});
  }
}

Needs needs_to_render(const SceneDescription& scene, double highest_wave, std::size_t cascade_count,
                      std::size_t patch_count, bool is_gpu, const RenderOptions& options) {
  Needs needs;
  const std::vector<Pass> bands = bands_of(scene, 1, options);
  add_stages(scene, bands.front(), cascade_count, patch_count, is_gpu, needs);
  add_surface_query(scene, highest_wave, cascade_count, needs);
  add_pictures(scene, bands, needs);
  if (is_gpu) add_cufft(scene, cascade_count, needs);
  return needs;
}

// Code, tables of noise, and threads' stacks.
std::size_t process_overhead(const Backend& backend) {
  return (std::size_t{24} + std::size_t{6} * backend.threads) << 20;
}

// The most that fit, up to `wanted`.
Concurrency fit(const Needs& needs, const Backend& backend, Concurrency wanted) {
  const std::size_t on_host = usable_memory();
  std::size_t on_gpu = backend.is_cuda() ? SIZE_MAX : 0;
  for (const GpuInfo& gpu : backend.gpus) on_gpu = std::min(on_gpu, free_gpu_memory(gpu.index));
  const std::size_t reserve = process_overhead(backend);
  const std::size_t places = std::max<std::size_t>(backend.gpus.size(), 1);
  for (;;) {
    const std::size_t renderers = (wanted.renderers + places - 1) / places * needs.on_device;
    const std::size_t host = reserve + needs.on_host(wanted, backend.is_cuda());
    const bool gpu_is_short = backend.is_cuda() && renderers > on_gpu;
    // Working on several frames at once is a luxury, so it gets only half of what is free.
    if (!gpu_is_short && host <= (wanted.pictures > 1 ? on_host / 2 : on_host)) return wanted;
    if (wanted.pictures == 1) {
      throw InputError("this job needs {} MB of {}memory, and {} MB is free; {}",
                       (gpu_is_short ? renderers : host) / 1'000'000, gpu_is_short ? "GPU " : "",
                       (gpu_is_short ? on_gpu : on_host) / 1'000'000, needs.what_to_lower());
    }
    if (wanted.renderers > 1 && (gpu_is_short || wanted.renderers + 1 >= wanted.pictures)) {
      --wanted.renderers;
    } else {
      --wanted.pictures;
    }
  }
}

Concurrency useful_concurrency(const SceneDescription& scene, const Backend& backend, const RenderOptions& options,
                               std::size_t frame_count) {
  const std::vector<Pass> bands = bands_of(scene, 1, options);
  if (bands.size() > 1) {
    // One band fills a device, and they are written one at a time.
    const int renderers = std::max(static_cast<int>(backend.gpus.size()), 1);
    return {renderers, renderers + 1};
  }
  // A compressed picture has only to be written, and each more would be more memory to pin.
  const int savers =
      bands.front().is_compressed ? std::min(backend.threads, 2 * backend.renderer_count()) : backend.threads;
  const int pictures = static_cast<int>(std::min<std::size_t>(
      savers + (backend.threads > 1 || backend.is_cuda() ? backend.renderer_count() : 0), frame_count));
  return {std::min(backend.renderer_count(), pictures), pictures};
}

}  // namespace

void require_memory_for(const SceneDescription& scene, const Backend& backend, const RenderOptions& options) {
  const std::size_t cascade_count = plan_bands(scene).size();
  Needs needs = needs_to_render(scene, 0, cascade_count, 0, backend.is_cuda(), options);
  add_world(scene, cascade_count, needs);
  fit(needs, backend, {1, 1});
}

World make_world_to_render(SceneDescription scene, const Backend& backend, const RenderOptions& options) {
  require_memory_for(scene, backend, options);
  World world(std::move(scene));
  require_camera_above_ground(world);
  return world;
}

World make_world_to_probe(SceneDescription scene, const Backend& backend, const MemoryNeed& for_points) {
  const std::size_t cascade_count = plan_bands(scene).size();
  const std::size_t waves = OceanSimulation::bytes_needed(scene, scene.sea.resolution, cascade_count);
  // Displacement and velocity, and on the host a copy of one's fields.
  Needs needs;
  needs.add(&Needs::on_device, {2 * waves + FoamSimulation::bytes_needed(scene, cascade_count), kLowerResolution});
  needs.add(&Needs::once, {waves, kLowerResolution});
  needs.add(&Needs::once, for_points);
  add_world(scene, cascade_count, needs);
  if (backend.is_cuda()) add_cufft(scene, cascade_count, needs);
  fit(needs, backend, {1, 1});
  return World(std::move(scene));
}

std::size_t least_memory(const SceneDescription& scene, const RenderOptions& options, std::size_t patch_count) {
  constexpr std::size_t kUsualCascades = 4;
  const std::size_t cascade_count = scene.sea.tiles.empty() ? kUsualCascades : scene.sea.tiles.size();
  Needs needs = needs_to_render(scene, 0, cascade_count, patch_count, false, options);
  add_world(scene, cascade_count, needs);
  return needs.on_host({1, 1}, false);
}

std::size_t MemoryRanking::bytes_for(const SceneDescription& scene, const RenderOptions& options) {
  const auto count_with = [&](const Ocean& ocean) { return count_patches(scene, ocean, options).in_a_view; };
  if (!ocean_) ocean_ = ocean_for_mesh(scene);
  try {
    return least_memory(scene, options, count_with(*ocean_));
  } catch (const InputError&) {
    return least_memory(scene, options, count_with(ocean_for_mesh(scene)));  // only its own waves may refuse it
  }
}

std::size_t renderer_memory(const World& world, const RenderOptions& options, bool is_gpu) {
  Needs needs;
  add_stages(world.scene, bands_of(world.scene, 1, options).front(), world.ocean.sea->cascades.size(),
             count_patches(world.scene, world.ocean, options).in_a_view, is_gpu, needs);
  add_surface_query(world.scene, world.ocean.displacement_bounds().highest, world.ocean.sea->cascades.size(), needs);
  return needs.on_device;
}

JobCost estimate_cost(const SceneDescription& scene, const Backend& backend) {
  const Ocean ocean = ocean_for_mesh(scene);
  const RenderOptions options{.may_be_compressed = backend.compresses_png()};
  const PatchCounts patches = count_patches(scene, ocean, options);
  const std::size_t cascade_count = plan_bands(scene).size();
  Needs needs = needs_to_render(scene, ocean.displacement_bounds().highest, cascade_count, patches.in_a_view,
                                backend.is_cuda(), options);
  add_world(scene, cascade_count, needs);
  const Concurrency concurrency = useful_concurrency(scene, backend, options, scene.output.frames.size());
  constexpr double kPngBytesPerPixel = 1.75;  // measured: of `open-sea`
  return {patches.in_a_frame * kPatchTriangles,
          process_overhead(backend) + needs.on_host(concurrency, backend.is_cuda()),
          backend.is_cuda() ? concurrency.renderers * needs.on_device : 0,
          static_cast<std::size_t>(kPngBytesPerPixel * scene.output.width * scene.output.height) *
              scene.output.frames.size()};
}

Concurrency plan_concurrency(const World& world, const Backend& backend, const RenderOptions& options,
                             std::size_t frame_count) {
  const Needs needs =
      needs_to_render(world.scene, world.ocean.displacement_bounds().highest, world.ocean.sea->cascades.size(),
                      count_patches(world.scene, world.ocean, options).in_a_view, backend.is_cuda(), options);
  return fit(needs, backend, useful_concurrency(world.scene, backend, options, frame_count));
}

}  // namespace spindrift
