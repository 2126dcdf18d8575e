// Devices that watch, or tamper with, the calls to another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "kernels/device/device.h"
#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

namespace spindrift {

class ForwardingDevice : public Device {
 public:
  explicit ForwardingDevice(std::unique_ptr<Device> device) : device_(std::move(device)) {}

  [[nodiscard]] bool is_gpu() const override { return device_->is_gpu(); }
  void* allocate(Memory kind, std::size_t bytes) override { return device_->allocate(kind, bytes); }
  void release(Memory kind, void* memory) noexcept override { device_->release(kind, memory); }
  void upload(void* to, const void* from, std::size_t bytes) override { device_->upload(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { device_->download(to, from, bytes); }
  void clear(void* memory, std::size_t bytes) override { device_->clear(memory, bytes); }
  void dispatch(const KernelCall& call) override { device_->dispatch(call); }
  void inverse_fft(Pair<float>* spectra, int size, int fields) override { device_->inverse_fft(spectra, size, fields); }
  void exclusive_scan(const int* values, int* sums, int count) override {
    device_->exclusive_scan(values, sums, count);
  }
  void begin_stage(std::string_view name) override { device_->begin_stage(name); }
  StageTimes wait() override { return device_->wait(); }

 private:
  std::unique_ptr<Device> device_;
};

class CountingDevice final : public ForwardingDevice {
 public:
  using ForwardingDevice::ForwardingDevice;

  int allocations = 0;
  std::size_t peak_bytes = 0;  // of Memory::kDevice
  std::size_t downloaded_bytes = 0;

  void* allocate(Memory kind, std::size_t bytes) override {
    void* memory = ForwardingDevice::allocate(kind, bytes);
    ++allocations;
    held_bytes_ += sizes_[memory] = kind == Memory::kDevice ? bytes : 0;
    peak_bytes = std::max(peak_bytes, held_bytes_);
    return memory;
  }

  void release(Memory kind, void* memory) noexcept override {
    held_bytes_ -= sizes_.extract(memory).mapped();
    ForwardingDevice::release(kind, memory);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    downloaded_bytes += bytes;
    ForwardingDevice::download(to, from, bytes);
  }

 private:
  std::map<void*, std::size_t> sizes_;
  std::size_t held_bytes_ = 0;
};

}  // namespace spindrift
