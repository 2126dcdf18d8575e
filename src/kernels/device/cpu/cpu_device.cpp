#include "kernels/device/cpu/cpu_device.h"

#include <sys/mman.h>
#include <tbb/cache_aligned_allocator.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <numbers>
#include <numeric>
#include <optional>
#include <ratio>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/device/block_pool.h"
#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/device.h"
#include "kernels/device/kernel.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"

namespace spindrift {
namespace {

// Isolated, so that a thread that waits here does not take up another frame and hold this one back.
template <class Body>
void for_each_in_parallel(int count, const Body& body) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, body); });
}

template <class Body>
void for_each_part(std::size_t bytes, const Body& body) {
  for_each_in_parallel(static_cast<int>((bytes + kCopyTaskBytes - 1) / kCopyTaskBytes), [&](int part) {
    const std::size_t first = part * kCopyTaskBytes;
    body(first, std::min(kCopyTaskBytes, bytes - first));
  });
}

int ceiling_quotient(int value, int divisor) { return (value + divisor - 1) / divisor; }

// Maps and vertices are read all over, so huge pages save many misses in address translation.
void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes >= kHugePage ? kHugePage : 64, bytes) != 0) throw std::bad_alloc();
  if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

struct FftTables {
  std::vector<Pair<float>> twiddles;
  std::vector<int> bit_reversed;

  explicit FftTables(int size) : twiddles(size / 2), bit_reversed(size) {
    for (int n = 0; n < size / 2; ++n) {
      const double angle = 2 * std::numbers::pi * n / size;
      twiddles[n] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
    }
    for (int n = 1; n < size; ++n) bit_reversed[n] = bit_reversed[n / 2] / 2 + n % 2 * (size / 2);
  }
};

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const InstructionSet& instructions) : instructions_(instructions) {}

  [[nodiscard]] bool is_gpu() const override { return false; }

  void* allocate(Memory /*kind*/, std::size_t bytes) override { return memory_.take(bytes); }
  void release(Memory /*kind*/, void* memory) noexcept override { memory_.give_back(memory); }

  void upload(void* destination, const void* source, std::size_t bytes) override {
    for_each_part(bytes, [&](std::size_t first, std::size_t count) {
      std::memcpy(static_cast<char*>(destination) + first, static_cast<const char*>(source) + first, count);
    });
  }
  void download(void* destination, const void* source, std::size_t bytes) override {
    upload(destination, source, bytes);
  }
  void clear(void* memory, std::size_t bytes) override {
    for_each_part(bytes, [&](std::size_t first, std::size_t count) {
      std::memset(static_cast<char*>(memory) + first, 0, count);
    });
  }

  void dispatch(const KernelCall& call) override {
    const Extent& extent = call.extent;
    const Extent& task = call.code->cpu_task_items;
    const int columns = ceiling_quotient(extent.width, task.width);
    for_each_in_parallel(columns * ceiling_quotient(extent.height, task.height), [&](int block) {
      const int left = block % columns * task.width;
      const int top = block / columns * task.height;
      instructions_.run_block(call,
                              {left, top, min(left + task.width, extent.width), min(top + task.height, extent.height)});
    });
  }

  void inverse_fft(Pair<float>* spectra, int size, int field_count) override {
    const FftTables& tables = fft_tables_.try_emplace(size, size).first->second;
    // Field by field, so that the second pass finds the first one's results in cache.
    for_each_in_parallel(field_count, [&](int field) {
      const auto job = [&] {
        auto& scratch = fft_scratch_.local();
        scratch.resize(fft_scratch_floats(size));
        return FftJob{row_of(spectra, field, modes_per_field(size)), size, tables.twiddles.data(),
                      tables.bit_reversed.data(), scratch.data()};
      };
      for_each_in_parallel(size / 2 / kMostLanes,
                           [&](int block) { instructions_.transform_columns(job(), block * kMostLanes); });
      for_each_in_parallel(size / kMostLanes,
                           [&](int block) { instructions_.transform_rows(job(), block * kMostLanes); });
    });
  }

  void exclusive_scan(const int* values, int* sums, int count) override {
    std::exclusive_scan(values, values + count, sums, 0);
  }

  void begin_stage(std::string_view name) override {
    end_stage();
    stage_ = name;
  }

  StageTimes wait() override {
    end_stage();
    return std::exchange(times_, {});
  }

 private:
  void end_stage() {
    const auto now = std::chrono::steady_clock::now();
    if (stage_) times_[*stage_] += std::chrono::duration<double, std::milli>(now - stage_start_).count();
    stage_.reset();
    stage_start_ = now;
  }

  const InstructionSet& instructions_;
  BlockPool memory_{allocate_aligned, std::free};
  std::map<int, FftTables> fft_tables_;
  tbb::enumerable_thread_specific<std::vector<float, tbb::cache_aligned_allocator<float>>> fft_scratch_;
  std::optional<std::string_view> stage_;
  std::chrono::steady_clock::time_point stage_start_;
  StageTimes times_;
};

}  // namespace

std::unique_ptr<Device> open_cpu_device(const InstructionSet& instructions) {
  return std::make_unique<CpuDevice>(instructions);
}

}  // namespace spindrift
