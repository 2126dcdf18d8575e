// A renderer that Python's threads take turns at, and that may be closed or inherited by a forked child.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <tuple>

#include "native/call.h"
#include "spindrift/spindrift.h"

namespace spindrift::python {

struct Closed : std::invalid_argument {
  Closed() : std::invalid_argument("the renderer is closed") {}
};

class SharedRenderer {
 public:
  SharedRenderer(const Scene& scene, const RendererOptions& options) {
    call([&](const std::stop_token& /*stop*/) { renderer_ = std::make_unique<Renderer>(scene, options); });
    backend_ = renderer_->backend();
  }
  SharedRenderer(const SharedRenderer&) = delete;
  SharedRenderer& operator=(const SharedRenderer&) = delete;
  // On another thread, or this one's current GPU would change under PyTorch.
  ~SharedRenderer() {
    std::async([this] { drop(); }).wait();
  }

  [[nodiscard]] const std::string& backend() const { return backend_; }

  // Calls `work` with the renderer and a stop token, without the GIL.
  template <class Work>
  void use(const Work& work) {
    call([&](const std::stop_token& stop) {
      const std::unique_lock turn = take_turn(stop);
      if (!renderer_) throw Closed();
      if (has_lost_its_gpu())
        throw DeviceError(R"(CUDA can't be used after a fork; start workers with "spawn", or use the CPU back end)");
      work(*renderer_, stop);
    });
  }

  void close() {
    call([&](const std::stop_token& stop) {
      const std::unique_lock turn = take_turn(stop);
      drop();
    });
  }

 private:
  std::unique_lock<std::timed_mutex> take_turn(const std::stop_token& stop) {
    std::unique_lock lock(mutex_, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(20))) {
      if (stop.stop_requested()) throw Cancelled();
    }
    return lock;
  }

  [[nodiscard]] bool has_lost_its_gpu() const { return backend_ == "cuda" && getpid() != process_; }

  // What it holds on a GPU is the parent's to free.
  void drop() {
    if (has_lost_its_gpu()) std::ignore = renderer_.release();
    renderer_.reset();
  }

  std::timed_mutex mutex_;
  std::unique_ptr<Renderer> renderer_;
  std::string backend_;
  pid_t process_ = getpid();
};

}  // namespace spindrift::python
