// What a back end offers. A device is one queue of work, used by one thread at a time: calls take effect in order,
// and may return before they have. All throw DeviceError.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>

#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

namespace spindrift {

using StageTimes = std::map<std::string_view, double>;  // ms, by the stage's name

enum class Memory : int {
  kDevice,  // for kernels; the host must not touch it
  kHost,    // for transfers that need not wait: pinned, on a GPU
  kLent,    // as kDevice, but other libraries may have queued work on it too
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual bool is_gpu() const = 0;

  virtual void* allocate(Memory kind, std::size_t bytes) = 0;
  // Waits for any work that may use the memory.
  virtual void release(Memory kind, void* memory) noexcept = 0;

  // `source` must stay as it is until the next `wait`.
  virtual void upload(void* destination, const void* source, std::size_t bytes) = 0;
  // `destination` is filled, and `source` may change again, after the next `wait`.
  virtual void download(void* destination, const void* source, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;

  template <class K>
  void run(const K& kernel) {
    dispatch({&kKernelCode<K>, &kernel, kernel.extent()});
  }
  virtual void dispatch(const KernelCall& call) = 0;

  // Unnormalised and in place, with e^(+ikx), in the layout of math/fft_layout.h. The spectra must be Hermitian, and
  // zero in their last column.
  virtual void inverse_fft(Pair<float>* spectra, int size, int field_count) = 0;
  virtual void exclusive_scan(const int* values, int* sums, int count) = 0;

  // Work from here to the next stage, or to `wait`, is timed under this name, which must be a constant.
  virtual void begin_stage(std::string_view name) = 0;
  // Finishes all work, and returns the time of each stage since the last wait.
  virtual StageTimes wait() = 0;
};

}  // namespace spindrift
