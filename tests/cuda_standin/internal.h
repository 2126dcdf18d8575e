// What the stand-in's parts share. Every call holds one lock, and so does all the work that it sets off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

#include "cuda_standin/standin.h"
#include "ptx/grid.h"
#include "ptx/kernel.h"

namespace standin {

inline constexpr int kArchitecture = 75;  // of the PTX that every build holds

struct State {
  std::recursive_mutex mutex;
  Machine machine;
  Counts counts;
  long failing_call = -1;
  std::size_t live_resources = 0;
  std::string unsupported;  // why the last kernel that could not be decoded was refused
};
State& state();
int current_device();

[[noreturn]] void die(const std::string& message);

// One call of the API: takes the lock, counts it, and says whether it is the one to fail.
class Call {
 public:
  explicit Call(const char* name);
  [[nodiscard]] bool must_fail() const { return must_fail_; }

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  bool must_fail_;
};

// Leaves an error for cudaGetLastError, and returns it.
cudaError_t fail(cudaError_t error = cudaErrorUnknown);

void note_created();
void note_destroyed();

// ---- Memory

// An empty one unless the address is in this device's memory.
ptx::Allocation allocation_at(std::uint64_t address, int device);
// Where the host keeps a range of the current device's memory, or null if it is not all in one allocation.
std::byte* device_bytes(const void* memory, std::size_t bytes);

// ---- Kernels

struct LoadedKernel {
  ptx::Kernel code;
  ptx::KernelCounts* counts;  // null unless a report was asked for
};

// By the host's stub of a __global__ function. Both throw ptx::Unsupported.
const LoadedKernel& load_kernel(const void* stub);
void load_every_kernel();

// Null unless SPINDRIFT_KERNEL_COUNTS names a file, to which they are then written as the program ends.
ptx::KernelCounts* counts_to_report(const std::string& mangled_name, const ptx::Kernel& kernel);

// ---- Streams

// Whether `stream` exists and belongs to the current device.
bool is_current_stream(cudaStream_t stream);
// Holds `work` back until something waits for it.
void enqueue(cudaStream_t stream, std::function<void()> work);
void finish_stream(cudaStream_t stream);
void finish_device(int device);

}  // namespace standin
