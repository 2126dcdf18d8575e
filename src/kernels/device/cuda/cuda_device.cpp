#include "kernels/device/cuda/cuda_device.h"

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "kernels/device/block_pool.h"
#include "kernels/device/buffer.h"
#include "kernels/device/cuda/fft_plan.h"
#include "kernels/device/cuda/launch.h"
#include "kernels/device/cuda/status.h"
#include "kernels/device/device.h"
#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

namespace spindrift {
namespace {

using gpu::check;

// The current GPU belongs to the calling thread, and any thread may call, so each call selects it.
int select_gpu(int index) {
  check(cudaSetDevice(index), "select the GPU");
  return index;
}

BlockPool make_pool(Memory kind) {
  const auto allocate = [kind](std::size_t bytes) {
    void* memory = nullptr;
    const std::string action =
        "allocate " + std::to_string((bytes >> 20) + 1) + (kind == Memory::kHost ? " MiB of pinned memory" : " MiB");
    check(kind == Memory::kHost ? cudaHostAlloc(&memory, bytes, cudaHostAllocPortable) : cudaMalloc(&memory, bytes),
          action.c_str());
    return memory;
  };
  return {allocate, kind == Memory::kHost ? cudaFreeHost : cudaFree};
}

// Kernels run on one stream. Results leave on a second, so that copies and later kernels overlap.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int index) : index_(select_gpu(index)) {}
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override {
    drain();
    scan_scratch_.reset();
  }

  [[nodiscard]] bool is_gpu() const override { return true; }

  void* allocate(Memory kind, std::size_t bytes) override {
    select_gpu(index_);
    return pool_of(kind).take(bytes);
  }

  void release(Memory kind, void* memory) noexcept override {
    drain();
    if (kind != Memory::kDevice) cudaDeviceSynchronize();  // other queues on this GPU may use it
    pool_of(kind).give_back(memory);
  }

  void upload(void* destination, const void* source, std::size_t bytes) override {
    if (bytes > 0)
      check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyHostToDevice, compute()), "copy to the GPU");
  }

  void download(void* destination, const void* source, std::size_t bytes) override {
    if (bytes == 0) return;
    follow_compute();
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDeviceToHost, copy_.get()), "copy from the GPU");
  }

  void clear(void* memory, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, compute()), "clear memory");
  }

  void dispatch(const KernelCall& call) override {
    if (call.extent.width > 0 && call.extent.height > 0) call.code->gpu(call.parameters, compute());
  }

  void inverse_fft(Pair<float>* spectra, int size, int field_count) override {
    cudaStream_t stream = compute();
    plans_.try_emplace({size, field_count}, size, field_count).first->second.execute(spectra, stream);
  }

  void exclusive_scan(const int* values, int* sums, int count) override {
    const auto scratch = [this](std::size_t bytes) -> void* {
      scan_scratch_->resize(bytes);
      return scan_scratch_->data();
    };
    gpu::launch_scan(values, sums, count, scratch, compute());
  }

  void begin_stage(std::string_view name) override {
    cudaStream_t stream = compute();
    if (stages_.size() == stage_starts_.size()) stage_starts_.push_back(gpu::make_event(cudaEventDefault));
    check(cudaEventRecord(stage_starts_[stages_.size()].get(), stream), "time a stage");
    stages_.push_back(name);
  }

  StageTimes wait() override {
    const std::vector<std::string_view> stages = std::exchange(stages_, {});
    follow_compute();
    check(cudaEventRecord(finished_.get(), copy_.get()), "mark the end of its work");
    await_finish();
    StageTimes times;
    for (std::size_t i = 0; i < stages.size(); ++i) {
      cudaEvent_t end = i + 1 < stages.size() ? stage_starts_[i + 1].get() : finished_.get();
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, stage_starts_[i].get(), end), "read a stage's time");
      times[stages[i]] += milliseconds;
    }
    return times;
  }

 private:
  BlockPool& pool_of(Memory kind) { return kind == Memory::kHost ? pinned_memory_ : device_memory_; }

  cudaStream_t compute() {
    select_gpu(index_);
    return compute_.get();
  }

  // Makes the copy stream wait for all that the compute stream holds now.
  void follow_compute() {
    check(cudaEventRecord(computed_.get(), compute()), "mark its results");
    check(cudaStreamWaitEvent(copy_.get(), computed_.get(), 0), "order its streams");
  }

  // A sleeping thread wakes late, which would be much of a short frame. So it first polls for a while. That is only a
  // hint: the wait after it, which returns at once if the work is done, is what reports a kernel's fault.
  void await_finish() {
    constexpr std::chrono::microseconds kPollTime(250);
    const auto deadline = std::chrono::steady_clock::now() + kPollTime;
    float unused = 0;
    const auto poll = [&] { return cudaEventElapsedTime(&unused, finished_.get(), finished_.get()); };
    cudaError_t status = poll();
    for (; status == cudaErrorNotReady && std::chrono::steady_clock::now() < deadline; status = poll())
      std::this_thread::yield();
    if (status != cudaErrorNotReady) check(status, "finish its work");
    cudaGetLastError();  // or Thrust would report "not ready" as its own error
    check(cudaEventSynchronize(finished_.get()), "finish its work");
  }

  // For clean-up, which also runs after a failure: errors are ignored.
  void drain() noexcept {
    cudaSetDevice(index_);
    cudaStreamSynchronize(compute_.get());
    cudaStreamSynchronize(copy_.get());
  }

  int index_;
  gpu::Stream compute_ = gpu::make_stream();
  gpu::Stream copy_ = gpu::make_stream();
  gpu::Event computed_ = gpu::make_event(cudaEventDisableTiming);
  // The waiting thread sleeps, and leaves its core to the encoders.
  gpu::Event finished_ = gpu::make_event(cudaEventBlockingSync);
  std::vector<gpu::Event> stage_starts_;
  std::vector<std::string_view> stages_;
  std::map<std::pair<int, int>, gpu::FftPlan> plans_;
  BlockPool device_memory_ = make_pool(Memory::kDevice);
  BlockPool pinned_memory_ = make_pool(Memory::kHost);
  std::optional<Buffer<char>> scan_scratch_{std::in_place, *this};
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(int index) { return std::make_unique<CudaDevice>(index); }

std::size_t free_gpu_memory(int index) {
  select_gpu(index);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure free memory");
  return free;
}

}  // namespace spindrift
