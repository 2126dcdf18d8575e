#include "host/batch/memory_plan.h"

#include <algorithm>

#include "host/batch/machine.h"
#include "host/errors.h"
#include "host/render/png_stage.h"
#include "host/render/surface_stage.h"
#include "host/render/wave_stage.h"

namespace spindrift {
namespace {

struct Needs {
  std::size_t waves = 0;  // in each renderer, as are the next three
  std::size_t objects = 0;
  std::size_t mesh = 0;
  std::size_t pixels = 0;
  std::size_t picture = 0;  // on the host, with its encoder's copies
  std::size_t once = 0;     // on the host

  [[nodiscard]] std::size_t renderer() const { return waves + objects + mesh + pixels; }

  [[nodiscard]] std::string_view what_to_lower() const {
    if (objects > std::max({waves, mesh, pixels + picture})) return "use fewer or lighter meshes";
    if (waves >= std::max(mesh, pixels + picture) && waves >= once / 4)
      return "lower sea.resolution, or give fewer sea.tiles";
    return mesh > pixels + picture ? "raise render.triangle_size" : "lower the picture's size";
  }
};

std::size_t mode_bytes(const Scene& scene, std::size_t cascade_count) {
  return cascade_count * modes_per_field(scene.sea.resolution) * (sizeof(ModeAmplitudes) + sizeof(ModeNumbers));
}

void add_pixels(const Scene& scene, const Backend& backend, const Rendition& rendition, Needs& needs) {
  const auto area = [](const PixelRect& rect) { return static_cast<std::size_t>(rect.width) * rect.height; };
  const std::vector<Pass> bands = bands_of(scene, 1, rendition);
  const Pass& band = bands.front();
  const std::size_t whole = area(whole_frame(scene, 1).rect);
  needs.pixels = area(band.pieces().front().rect) * (1 + film_planes(scene.render.is_transparent)) * sizeof(float) +
                 band.bytes() + (scene.render.bloom > 0 ? whole * sizeof(float) : 0);
  if (backend.is_cuda()) needs.pixels += tile_scratch_bytes({band.pieces().front().rect});
  if (band.is_compressed) {
    needs.pixels += PngStage::bytes_needed({band.rect.width, band.rect.height}, band.layout.pixel_bytes());
    needs.picture = band.most_result_bytes();
    return;
  }
  // An EXR file is written as it comes, and only its colour is copied. A PNG file is gathered, filtered and deflated
  // whole.
  const std::size_t encoder = rendition.is_linear ? area(band.rect) * 8 : whole * band.layout.pixel_bytes() * 2;
  const bool is_cut = bands.size() > 1;
  needs.picture = band.bytes() + (is_cut ? 0 : encoder);
  if (is_cut) needs.once += encoder + encoder / 2;
}

Needs needs_of(const Scene& scene, std::size_t cascade_count, const Backend& backend, const Rendition& rendition) {
  Needs needs;
  needs.waves = WaveStage::bytes_needed(scene.sea.resolution, cascade_count);
  if (backend.is_cuda()) {
    // cuFFT's work area is not known until it plans: allow twice its data, and a reserve for its code and the bins.
    constexpr std::size_t kReserve = 256 << 20;
    const int fields = fields_per_transform(scene.sea.resolution, static_cast<int>(cascade_count) * kFieldCount);
    needs.waves += kReserve + 2 * sizeof(Pair<float>) * fields * modes_per_field(scene.sea.resolution);
  }
  constexpr std::size_t kFoamAndNoise = 30 << 20;  // about; they don't grow with the job
  needs.waves += cascade_count > 0 ? kFoamAndNoise : 0;
  if (scene.seabed) {
    constexpr std::size_t kCaustics = 30 << 20;
    constexpr std::size_t kMapAndItsWaves = 130 << 20;  // about; both are of bounded size
    const bool has_map =
        std::holds_alternative<Island>(scene.seabed->shape) || std::holds_alternative<HeightMap>(scene.seabed->shape);
    needs.waves += kCaustics + (has_map ? kMapAndItsWaves : 0);
    needs.once += has_map ? kMapAndItsWaves : 0;
  }
  if (scene.sky.picture) needs.waves += scene.sky.picture->texels.size() * sizeof(Quad<float>);
  if (PixelLayout{{}, rendition.passes}.has(DataPass::kMotion)) needs.waves *= 2;
  add_pixels(scene, backend, rendition, needs);
  needs.waves += WakeStage::bytes_needed(Wakes(scene));
  if (scene.objects.empty()) return needs;
  // Their finer visibility buffer, and a sheet of film or their data. The host keeps the meshes, and waves to float on.
  needs.pixels *= 2;
  needs.objects = MeshTables::bytes_needed(scene.objects);
  needs.once +=
      needs.objects + WaveStage::bytes_needed(std::min(scene.sea.resolution, Gauge::kFineEnough), cascade_count);
  return needs;
}

// The most that fit, up to `wanted`.
Concurrency fit(const Needs& needs, const Backend& backend, Concurrency wanted) {
  const std::size_t on_host = usable_memory();
  std::size_t on_gpu = backend.is_cuda() ? SIZE_MAX : 0;
  for (const GpuInfo& gpu : backend.gpus) on_gpu = std::min(on_gpu, free_gpu_memory(gpu.index));
  const std::size_t reserve = (std::size_t{24} + std::size_t{6} * backend.threads)
                              << 20;  // tables, and threads' stacks
  const std::size_t places = std::max<std::size_t>(backend.gpus.size(), 1);
  for (;;) {
    const std::size_t renderers = (wanted.renderers + places - 1) / places * needs.renderer();
    const std::size_t host =
        reserve + needs.once + wanted.pictures * needs.picture + (backend.is_cuda() ? 0 : renderers);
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

struct PatchCounts {
  std::size_t in_a_piece = 0, in_a_frame = 0;
};

// The mesh changes with the camera, so this is the most of a few frames across the job.
PatchCounts count_patches(const Scene& scene, const Sea& sea, const Rendition& rendition) {
  const std::vector<int>& frames = scene.output.frames;
  const std::size_t looks = std::min<std::size_t>(frames.size(), 5);
  std::vector<Patch> patches;
  PatchCounts most;
  for (std::size_t look = 0; look < looks; ++look) {
    std::size_t total = 0;
    for (const Pass& band :
         bands_of(scene, frames[(frames.size() - 1) * look / std::max<std::size_t>(looks - 1, 1)], rendition)) {
      for (const Pass& piece : band.pieces()) {
        select_patches(PatchQuery(place_camera(scene, sea, piece, {{}, WaterLevel{}})), sea, patches);
        most.in_a_piece = std::max(most.in_a_piece, patches.size());
        total += patches.size();
      }
    }
    most.in_a_frame = std::max(most.in_a_frame, total);
  }
  return most;
}

Concurrency useful_concurrency(const Scene& scene, const Backend& backend, const Rendition& rendition,
                               std::size_t frame_count) {
  const std::vector<Pass> bands = bands_of(scene, 1, rendition);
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

World make_world_that_fits(Scene scene, const Backend& backend, const Rendition& rendition) {
  const std::size_t cascade_count = plan_bands(scene).size();
  Needs needs = needs_of(scene, cascade_count, backend, rendition);
  needs.once += mode_bytes(scene, cascade_count);
  fit(needs, backend, {1, 1});
  return World(std::move(scene));
}

World make_world_to_probe(Scene scene, const Backend& backend) {
  const std::size_t cascade_count = plan_bands(scene).size();
  const std::size_t waves = needs_of(scene, cascade_count, backend, {}).waves;
  // Displacement and velocity, and on the host a copy of one's fields.
  fit({.waves = 2 * waves, .once = mode_bytes(scene, cascade_count) + waves}, backend, {1, 1});
  return World(std::move(scene));
}

std::size_t least_memory(const Scene& scene, const Rendition& rendition) {
  constexpr std::size_t kUsualCascades = 4;
  const Needs needs = needs_of(scene, scene.sea.tiles.empty() ? kUsualCascades : scene.sea.tiles.size(), {}, rendition);
  return needs.renderer() + needs.picture + needs.once;
}

JobCost estimate_cost(const Scene& scene, const Backend& backend) {
  // Shorter waves hardly change how far the water reaches, and so the mesh.
  Scene coarse = scene;
  coarse.sea.resolution = std::min(scene.sea.resolution, Gauge::kFineEnough);
  const Rendition rendition{.may_be_compressed = backend.compresses_png()};
  const PatchCounts patches = count_patches(scene, make_sea(coarse), rendition);
  const std::size_t cascade_count = plan_bands(scene).size();
  Needs needs = needs_of(scene, cascade_count, backend, rendition);
  needs.mesh = SurfaceStage::bytes_needed(patches.in_a_piece, scene.seabed.has_value());
  const Concurrency concurrency = useful_concurrency(scene, backend, rendition, scene.output.frames.size());
  const std::size_t renderers = concurrency.renderers * needs.renderer();
  constexpr double kPngBytesPerPixel = 1.75;  // of `open-sea`
  return {patches.in_a_frame * kPatchTriangles,
          needs.once + mode_bytes(scene, cascade_count) + concurrency.pictures * needs.picture +
              (backend.is_cuda() ? 0 : renderers),
          backend.is_cuda() ? renderers : 0,
          static_cast<std::size_t>(kPngBytesPerPixel * scene.output.width * scene.output.height) *
              scene.output.frames.size()};
}

Concurrency plan_concurrency(const World& world, const Backend& backend, const Rendition& rendition,
                             std::size_t frame_count) {
  Needs needs = needs_of(world.scene, world.sea.cascades.size(), backend, rendition);
  needs.mesh = SurfaceStage::bytes_needed(count_patches(world.scene, world.sea, rendition).in_a_piece,
                                          world.scene.seabed.has_value());
  return fit(needs, backend, useful_concurrency(world.scene, backend, rendition, frame_count));
}

}  // namespace spindrift
