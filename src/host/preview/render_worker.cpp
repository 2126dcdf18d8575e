#include "host/preview/render_worker.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <future>
#include <mutex>
#include <optional>
#include <utility>

#include "host/batch/interrupt.h"
#include "host/render/frame_renderer.h"
#include "host/scene/scene.h"
#include "spindrift/errors.h"

namespace spindrift {
namespace {

using namespace std::chrono_literals;

void shrink(SceneDescription::Output& output, int width) {
  if (output.width <= width) return;
  output.height = std::max(static_cast<int>(std::lround(1.0 * output.height * width / output.width)), 1);
  output.width = width;
}

}  // namespace

std::optional<RenderedFrame> RenderWorker::ask(FrameRequest request) {
  keep_awake();
  std::unique_lock lock(mutex_);
  if (is_closed_) return std::nullopt;
  if (waiting_) waiting_->result.set_value(std::nullopt);
  std::future result = waiting_.emplace(Job{std::move(request), {}}).result.get_future();
  lock.unlock();
  has_job_.notify_one();
  return result.get();
}

bool RenderWorker::is_superseded() {
  const std::scoped_lock lock(mutex_);
  // Two pages at rest would supersede each other for ever.
  return (waiting_ && waiting_->request.draft_width > 0) || DeferredInterrupts::pending() ||
         std::chrono::steady_clock::now() - last_heard_.load() > 3s;
}

std::optional<RenderedFrame> RenderWorker::render(FrameRequest request) try {
  SceneDescription& scene = request.scene;
  const bool is_draft = request.draft_width > 0;
  constexpr int kLongestSide = 4096;
  shrink(scene.output,
         std::max(scene.output.width * kLongestSide / std::max(scene.output.width, scene.output.height), 1));
  if (is_draft) {
    shrink(scene.output, request.draft_width);
    scene.render.samples = 1;
  }
  if (is_draft && !is_gpu_) {
    scene.sea.resolution = std::min(scene.sea.resolution, 128);  // the same waves, less the shortest
    scene.render.triangle_size *= 2;
  }
  FrameRenderer& renderer = is_draft ? for_drafts_ : for_finals_;
  renderer.load(std::move(scene));
  // A draft is always finished, or a steady stream of requests would show nothing.
  return renderer.render(request.frame, request.mode, [&] { return !is_draft && is_superseded(); });
} catch (const Cancelled&) {
  return std::nullopt;
}

void RenderWorker::work() {
  while (!DeferredInterrupts::pending()) {
    std::unique_lock lock(mutex_);
    if (!has_job_.wait_for(lock, 200ms, [&] { return waiting_.has_value(); })) continue;
    Job job = *std::exchange(waiting_, std::nullopt);
    lock.unlock();
    try {
      job.result.set_value(render(std::move(job.request)));
    } catch (const std::exception&) {
      job.result.set_exception(std::current_exception());
    }
  }
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  if (waiting_) waiting_->result.set_value(std::nullopt);
  DeferredInterrupts::throw_if_pending();
}

}  // namespace spindrift
