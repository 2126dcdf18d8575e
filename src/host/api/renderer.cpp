#include <cstddef>
#include <cstring>
#include <memory>
#include <stop_token>
#include <string_view>
#include <utility>

#include "host/api/scene_data.h"  // IWYU pragma: keep
#include "host/base/errors.h"
#include "host/base/machine.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/io/stamp.h"
#include "host/render/backend.h"
#include "host/render/frame_renderer.h"
#include "host/scene/build.h"
#include "host/world/world.h"
#include "kernels/film/view_mode.h"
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

}  // namespace

struct Renderer::State {
  Scene scene;
  Backend backend;
  FrameRenderer renderer{backend};

  State(const Scene& first, Backend chosen) : scene(first), backend(std::move(chosen)) {}
};

Renderer::Renderer(const Scene& scene, const RendererOptions& options)
    : state_(std::make_unique<State>(scene, backend_for(options))) {
  set_scene(scene);
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_scene(const Scene& scene) {
  state_->backend.run([&] { state_->renderer.load(scene.data_->description); });
  state_->scene = scene;
}

const Scene& Renderer::scene() const { return state_->scene; }
std::string_view Renderer::backend() const { return state_->backend.name(); }

Frame Renderer::render(int number, const std::stop_token& stop) {
  const World& world = state_->renderer.world();
  require_time_in_range(world.scene, number);
  Image image = state_->backend.run([&] {
    return state_->renderer.render(number, ViewMode::kBeauty, [&] { return stop.stop_requested(); }).picture;
  });

  Frame frame;
  frame.number_ = number;
  frame.input_files_ = world.scene.input_files;
  frame.width_ = image.width;
  frame.height_ = image.height;
  frame.stamp_ = Stamp::of(picture_hash(world.scene, {}), number).text();
  if (image.channels == 4) {
    frame.alpha_.resize(image.pixels.size() / 4);
    for (std::size_t pixel = 0; pixel < frame.alpha_.size(); ++pixel) {
      frame.alpha_[pixel] = image.pixels[4 * pixel + 3];
      std::memmove(&image.pixels[3 * pixel], &image.pixels[4 * pixel], 3);
    }
    image.pixels.resize(3 * frame.alpha_.size());
  }
  frame.rgb_ = std::move(image.pixels);
  return frame;
}

}  // namespace spindrift
