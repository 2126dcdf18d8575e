// Thrust's scan, made to neither allocate nor wait for the host.
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include "kernels/device/cuda/launch.h"

namespace spindrift::gpu {
namespace {

// Thrust gives its scratch memory back before the scan has run, so the owner must keep it.
struct BorrowedScratch {
  using value_type = char;
  const std::function<void*(std::size_t)>& borrow;

  [[nodiscard]] char* allocate(std::ptrdiff_t bytes) const { return static_cast<char*>(borrow(bytes)); }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) const {}
};

}  // namespace

void launch_scan(const int* values, int* sums, int count, const std::function<void*(std::size_t)>& scratch,
                 cudaStream_t stream) {
  BorrowedScratch allocator{scratch};
  try {
    thrust::exclusive_scan(thrust::cuda::par_nosync(allocator).on(stream), values, values + count, sums);
  } catch (const thrust::system_error& error) {
    throw DeviceError(std::string("CUDA failed to scan an array: ") + error.what());
  }
}

}  // namespace spindrift::gpu
