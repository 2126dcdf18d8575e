// Memory on a GPU for arrays that outlive their renderer. Any thread may use it, or drop the last copy of an array.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include "kernels/device/device.h"

namespace spindrift {

class GpuHeap : public std::enable_shared_from_this<GpuHeap> {
 public:
  GpuHeap(std::unique_ptr<Device> device, int index) : device_(std::move(device)), index_(index) {}

  [[nodiscard]] int index() const { return index_; }

  std::shared_ptr<void> allocate(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    void* memory = device_->allocate(Memory::kLent, bytes);
    lock.unlock();
    return {memory, [heap = shared_from_this()](void* unused) {
              const std::scoped_lock releasing(heap->mutex_);
              heap->device_->release(Memory::kLent, unused);
            }};
  }

  void download(void* destination, const void* source, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    device_->download(destination, source, bytes);
    device_->wait();
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Device> device_;
  int index_;
};

}  // namespace spindrift
