#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/api/frame_data.h"
#include "host/api/gpu_heap.h"
#include "host/api/scene_data.h"  // IWYU pragma: keep
#include "host/api/worker_threads.h"
#include "host/base/errors.h"
#include "host/base/machine.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/json.h"
#include "host/io/stamp.h"
#include "host/record/exr_layers.h"
#include "host/record/frame_record.h"
#include "host/record/labels.h"
#include "host/render/backend.h"
#include "host/render/frame_renderer.h"
#include "host/scene/build.h"
#include "host/scene/fingerprint.h"
#include "host/scene/object_paths.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "host/sea/sea.h"
#include "host/sea/sea_state.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/film/output_image.h"
#include "kernels/math/vector.h"
#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

Backend backend_for(const RendererOptions& options) {
  const int threads = options.threads.value_or(usable_cores());
  if (threads < 1 || threads > kMostThreads)
    throw InputError("threads must be from 1 to {}, not {}", kMostThreads, threads);
  GpuChoice choice;
  if (options.gpu) {
    if (*options.gpu < 0) throw InputError("gpu must be 0 or more, not {}", *options.gpu);
    if (options.backend == BackendChoice::kCpu)
      throw InputError("gpu picks a GPU, which the CPU back end does not use");
    choice.indices.push_back(*options.gpu);
  }
  return choose_backend(options.backend, threads, choice);
}

RenderOptions render_options(const FrameOptions& wanted) {
  RenderOptions options{.is_linear = wanted.linear || !wanted.aovs.empty(),
                        .wants_labels = wanted.labels,
                        .wants_kinematics = wanted.metadata,
                        .wants_display = true};
  for (const std::string& name : wanted.aovs) options.passes |= bit_of(aov_named(name));
  return options;
}

Instant instant_of(const Step& step, const SceneDescription& scene) {
  if (step.time) return instant_at_time(scene, *step.time);
  require_time_in_range(scene, step.frame);
  return scene.instant(step.frame);
}

// A picture between two frames must not pass for either.
std::string stamp_of(const SceneDescription& scene, const Instant& instant, int passes) {
  const double number = std::round(instant.frame);
  const std::uint64_t hash = picture_hash(scene, {.passes = passes});
  return Stamp::of(number == instant.frame ? hash : Fingerprint().add(std::vector{hash}).add(instant.time).value(),
                   static_cast<int>(number))
      .text();
}

std::vector<Vec2d> points_to_probe(std::span<const double> x, std::span<const double> z) {
  constexpr std::size_t kMostPoints = 1 << 26;
  if (x.size() != z.size()) throw InputError("there are {} values of x, but {} of z", x.size(), z.size());
  if (x.size() > kMostPoints) throw InputError("{} points are past the limit of {} in a probe", x.size(), kMostPoints);
  std::vector<Vec2d> points(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!(std::abs(x[i]) <= kFarthestProbe && std::abs(z[i]) <= kFarthestProbe))
      throw InputError("x and z must be numbers of at most {:g}, but point {} is ({}, {})", kFarthestProbe, i, x[i],
                       z[i]);
    points[i] = {x[i], z[i]};
  }
  return points;
}

}  // namespace

struct Renderer::State {
  Scene scene;
  Backend backend;
  FrameRenderer renderer{backend};
  Step loaded;  // whose changes the renderer's world has
  std::shared_ptr<GpuHeap> heap;
  std::weak_ptr<const Sea> described_sea;
  SeaState described_state{};

  State(const Scene& first, Backend chosen) : scene(first), backend(std::move(chosen)) {}

  template <class Work>
  auto run(const Work& work) {
    return borrow_arena(backend.arena_size())->execute(work);
  }

  [[nodiscard]] bool has_loaded(const Step& step) const {
    if (step.set != loaded.set || step.paths != loaded.paths) return false;
    const SceneDescription& held = renderer.world().scene;
    return step.paths.empty() || instant_of(step, held) == instant_of(loaded, held);
  }

  Instant go_to(const Step& step) {
    if (has_loaded(step)) return instant_of(step, renderer.world().scene);
    const Scene changed = step.set.empty() ? scene : scene.with(step.set);
    SceneDescription description = changed.data_->description;
    const Instant instant = instant_of(step, description);
    const Settings& settings = changed.data_->settings;
    for (const auto& [name, path] : step.paths)
      follow_path(name, path, {instant.time, settings, step.set.empty() ? -1 : settings.layer_count()}, description);
    Step next = step;
    renderer.load(std::move(description), true);
    loaded = std::move(next);
    return instant;
  }

  std::string metadata_of(const Frame::Data& frame, const PassReport& report) {
    const World& world = renderer.world();
    if (described_sea.lock() != world.ocean.sea) described_state = sea_state(world.scene);
    described_sea = world.ocean.sea;
    Json document{{"stamp", frame.stamp}, {"file", file_name_of(frame)}};
    document.update(frame_metadata(world, described_state, frame.instant, report));
    return json_text(document);
  }

  // As in a folder of the program's.
  [[nodiscard]] std::string file_name_of(const Frame::Data& frame) const {
    return fmt::format("{}.{:04}.png", scene.name(), std::lround(frame.instant.frame));
  }

  std::shared_ptr<const Frame::Data> draw(const Step& step, const FrameOptions& wanted, const std::stop_token& stop) {
    const RenderOptions options = render_options(wanted);
    auto frame = std::make_shared<Frame::Data>();
    frame->instant = go_to(step);
    const SceneDescription& shown = renderer.world().scene;
    if (wanted.on_device && backend.is_cuda()) {
      if (!heap) heap = std::make_shared<GpuHeap>(backend.open(), backend.gpus.front().index);
      frame->arrays.heap = heap;
    }
    const PassReport report = renderer.render(
        frame->instant, options, [&] { return stop.stop_requested(); },
        [&](Device& device, const Pass& band, std::uint8_t* pixels) {
          frame->arrays.take(device, band, pixels, shown.output);
        });
    frame->stamp = stamp_of(shown, frame->instant, 0);
    frame->exr_header =
        exr_header(shown, report, frame->arrays.layout, stamp_of(shown, frame->instant, options.passes));
    if (frame->arrays.layout.has(Aov::kMatte)) frame->matte_names = matte_names(shown);
    frame->messages = shown.diagnostics;
    frame->input_files = shown.input_files;
    if (wanted.metadata) frame->metadata = metadata_of(*frame, report);
    if (wanted.labels) {
      frame->labels = json_text(coco_labels(shown, static_cast<int>(std::lround(frame->instant.frame)), report.labels,
                                            Categories(shown), file_name_of(*frame), frame->stamp));
      std::ranges::copy(NamesakeMeshes().add(shown), std::back_inserter(frame->messages));
    }
    return frame;
  }
};

Renderer::Renderer(const Scene& scene, const RendererOptions& options)
    : state_(std::make_unique<State>(scene, backend_for(options))) {
  set_scene(scene);
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_scene(const Scene& scene) {
  state_->run([&] { state_->renderer.load(scene.data_->description); });
  state_->scene = scene;
  state_->loaded = {};
}

const Scene& Renderer::scene() const { return state_->scene; }
std::string_view Renderer::backend() const { return state_->backend.name(); }

Frame Renderer::render(int number, const std::stop_token& stop) { return render(Step{number}, {}, stop); }

Frame Renderer::render(const Step& step, const FrameOptions& options, const std::stop_token& stop) {
  return Frame(state_->run([&] { return state_->draw(step, options, stop); }));
}

Water Renderer::probe(const Step& step, std::span<const double> x, std::span<const double> z, bool wants_velocities) {
  const std::vector<Vec2d> points = points_to_probe(x, z);
  const std::vector<WaterSample> samples =
      state_->run([&] { return state_->renderer.probe(state_->go_to(step).time, points, wants_velocities); });
  Water water;
  for (const WaterSample& sample : samples) {
    const auto if_wet = [&](float value) { return sample.is_dry ? NAN : value; };
    const auto triple = [&](const Vec3f& v) { return std::array{if_wet(v.x), if_wet(v.y), if_wet(v.z)}; };
    water.heights.push_back(if_wet(sample.displacement.y));
    water.normals.push_back(triple(sample.normal));
    if (wants_velocities) water.velocities.push_back(triple(sample.velocity));
    water.foam.push_back(if_wet(sample.foam));
  }
  return water;
}

}  // namespace spindrift
