// Memory on a GPU for arrays that outlive their renderer. Any thread may use it, or drop the last copy of an array.
// Dropping one makes no call to CUDA on that thread, which would change its current GPU under other libraries.
#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/device/device.h"

namespace spindrift {

class GpuHeap : public std::enable_shared_from_this<GpuHeap> {
 public:
  GpuHeap(std::unique_ptr<Device> device, int index) : device_(std::move(device)), index_(index) {}
  GpuHeap(const GpuHeap&) = delete;
  GpuHeap& operator=(const GpuHeap&) = delete;
  ~GpuHeap() {
    std::async([this] {
      take_back();
      device_.reset();
    }).wait();
  }

  [[nodiscard]] int index() const { return index_; }

  std::shared_ptr<void> allocate(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    take_back();
    dropped_.reserve(lent_ + 1);  // so that dropping can't fail
    void* memory = device_->allocate(Memory::kLent, bytes);
    ++lent_;
    lock.unlock();
    return {memory, [heap = shared_from_this()](void* unused) {
              const std::scoped_lock dropping(heap->mutex_);
              heap->dropped_.push_back(unused);
            }};
  }

  void download(void* destination, const void* source, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    device_->download(destination, source, bytes);
    device_->wait();
  }

 private:
  void take_back() {
    for (void* memory : dropped_) device_->release(Memory::kLent, memory);
    lent_ -= dropped_.size();
    dropped_.clear();
  }

  std::mutex mutex_;
  std::unique_ptr<Device> device_;
  int index_;
  std::size_t lent_ = 0;
  std::vector<void*> dropped_;
};

}  // namespace spindrift
