// The stand-in's kernel launches, which it checks against a card's limits and hands to the interpreter.
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "cuda_standin/internal.h"
#include "ptx/grid.h"
#include "ptx/kernel.h"
#include "ptx/syntax.h"

namespace standin {
namespace {

// Of compute capability 7.5 and later.
constexpr unsigned kMostBlockDepth = 64;
constexpr unsigned kMostGridWidth = 0x7FFFFFFF;
constexpr unsigned kMostGridHeight = 65535;
constexpr std::size_t kMostSharedBytes = 48 << 10;

thread_local cudaLaunchConfig_t pushed_config;  // by <<<...>>>

std::size_t volume(const dim3& size) { return std::size_t{size.x} * size.y * size.z; }

// As a driver does, it reports code that it can't compile as an error of whichever call needed it.
template <class Load>
cudaError_t compile(const Load& load) {
  if (!state().machine.compiles_ptx) return fail(cudaErrorUnsupportedPtxVersion);
  try {
    load();
    return cudaSuccess;
  } catch (const ptx::Unsupported& error) {
    state().unsupported = std::string("the PTX interpreter can't run it: ") + error.what();
    return fail(cudaErrorInvalidPtx);
  }
}

}  // namespace
}  // namespace standin

using namespace standin;

// It loads every kernel, so that a test learns before it starts that one can't be run.
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*stub*/) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  *attributes = {};
  attributes->ptxVersion = attributes->binaryVersion = kArchitecture;
  return compile(load_every_kernel);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* /*stub*/, int /*threads*/,
                                                                   std::size_t /*shared_bytes*/, unsigned /*flags*/) {
  if (Call(__func__).must_fail()) return fail();
  *blocks = 1;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub, void** arguments) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  if (!is_current_stream(config->stream)) return fail(cudaErrorInvalidResourceHandle);
  const LoadedKernel* kernel = nullptr;
  if (const cudaError_t status = compile([&] { kernel = &load_kernel(stub); }); status != cudaSuccess) return status;
  const dim3& grid = config->gridDim;
  const dim3& block = config->blockDim;
  if (volume(grid) == 0 || grid.x > kMostGridWidth || grid.y > kMostGridHeight || grid.z > kMostGridHeight ||
      volume(block) == 0 || volume(block) > static_cast<std::size_t>(kernel->code.most_threads) ||
      block.z > kMostBlockDepth) {
    return fail(cudaErrorInvalidConfiguration);
  }
  // Static shared memory is held to the same limit by nvcc.
  if (config->dynamicSmemBytes > kMostSharedBytes) return fail(cudaErrorInvalidValue);

  ptx::Launch launch{{grid.x, grid.y, grid.z},
                     {block.x, block.y, block.z},
                     std::vector<std::byte>(ptx::size_of(kernel->code.parameters)),
                     [device = current_device()](std::uint64_t address) { return allocation_at(address, device); }};
  for (const ptx::Range& parameter : kernel->code.parameters)
    std::memcpy(&launch.parameters[parameter.start], *arguments++, parameter.size);
  ++state().counts.launches[current_device()];
  enqueue(config->stream, [kernel, held = std::move(launch)] {
    try {
      ptx::run_grid(kernel->code, held, kernel->counts);
    } catch (const ptx::Fault& fault) {
      die(fault.what());
    }
  });
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream, nullptr, 0};
  return cudaLaunchKernelExC(&config, stub, arguments);
}

// NOLINTBEGIN(readability-identifier-naming): what nvcc makes of <<<...>>>, as in crt/host_runtime.h
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  pushed_config = {grid, block, shared_bytes, stream, nullptr, 0};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, void* stream) {
  *grid = pushed_config.gridDim;
  *block = pushed_config.blockDim;
  *shared_bytes = pushed_config.dynamicSmemBytes;
  *static_cast<cudaStream_t*>(stream) = pushed_config.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                               cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
// NOLINTEND(readability-identifier-naming)
