// Renders the pictures that the page asks for, one at a time and only the newest.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>

#include "host/render/backend.h"
#include "host/render/frame_renderer.h"
#include "host/scene/scene.h"
#include "kernels/film/view_mode.h"

namespace spindrift {

struct FrameRequest {
  SceneDescription scene;
  int frame;
  ViewMode mode;
  int draft_width;  // 0 for the very picture that `render` gives
};

class RenderWorker {
 public:
  explicit RenderWorker(const Backend& backend)
      : is_gpu_(backend.is_cuda()), for_drafts_(backend), for_finals_(backend) {}

  // From any thread. Waits, and gives nothing if a newer request came or the page went away. Throws what rendering
  // throws.
  std::optional<RenderedFrame> ask(FrameRequest request);

  // Says that a page is still there.
  void keep_awake() { last_heard_ = std::chrono::steady_clock::now(); }

  // Does the work, within Backend::run, until an interrupt, which it throws.
  void work();

 private:
  struct Job {
    FrameRequest request;
    std::promise<std::optional<RenderedFrame>> result;
  };

  std::optional<RenderedFrame> render(FrameRequest request);
  bool is_superseded();

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::optional<Job> waiting_;
  bool is_closed_ = false;
  std::atomic<std::chrono::steady_clock::time_point> last_heard_;

  bool is_gpu_;
  FrameRenderer for_drafts_, for_finals_;  // apart, since a draft has a coarser sea
};

}  // namespace spindrift
