// The stand-in's devices, errors and controls.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <utility>

#include "cuda_standin/internal.h"
#include "cuda_standin/standin.h"

namespace standin {
namespace {
thread_local int selected_device = 0;
thread_local cudaError_t last_error = cudaSuccess;
}  // namespace

State& state() {
  static State shared;
  return shared;
}

int current_device() { return selected_device; }

void die(const std::string& message) {
  std::fprintf(stderr, "CUDA stand-in: %s\n", message.c_str());
  std::abort();
}

Call::Call(const char* name)
    : lock_(state().mutex),
      must_fail_(state().counts.calls == state().failing_call || state().counts.calls >= state().machine.lost_at_call) {
  ++state().counts.calls;
  if (must_fail_) state().counts.failed_call = name;
}

cudaError_t fail(cudaError_t error) { return last_error = error; }

void note_created() {
  ++state().counts.allocations;
  ++state().live_resources;
}
void note_destroyed() { --state().live_resources; }

void reset(const Machine& machine) {
  state().machine = machine;
  state().counts = {};
  state().failing_call = -1;
  selected_device = 0;
  last_error = cudaSuccess;
}
void fail_call(long number) { state().failing_call = number; }
Counts counts() { return state().counts; }
std::size_t live_resources() { return state().live_resources; }

}  // namespace standin

using standin::Call;
using standin::fail;
using standin::state;

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return "no error";
    case cudaErrorInvalidValue: return "invalid argument";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    case cudaErrorNoDevice: return "no CUDA-capable device is detected";
    case cudaErrorInvalidDevice: return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle: return "invalid resource handle";
    case cudaErrorNotReady: return "device not ready";
    case cudaErrorInsufficientDriver: return "CUDA driver version is insufficient for CUDA runtime version";
    case cudaErrorUnsupportedPtxVersion: return "the provided PTX was compiled with an unsupported toolchain.";
    case cudaErrorInvalidPtx: return state().unsupported.c_str();
    default: return "unknown error";
  }
}

const char* cudaGetErrorName(cudaError_t /*error*/) { return "cudaError"; }

cudaError_t cudaPeekAtLastError() { return standin::last_error; }
cudaError_t cudaGetLastError() { return std::exchange(standin::last_error, cudaSuccess); }

cudaError_t cudaDriverGetVersion(int* version) {
  if (Call(__func__).must_fail()) return fail();
  *version = state().machine.driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (Call(__func__).must_fail()) return fail();
  if (state().machine.driver_version / 1000 < CUDART_VERSION / 1000) return fail(cudaErrorInsufficientDriver);
  if (state().machine.device_count == 0) return fail(cudaErrorNoDevice);
  *count = state().machine.device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (Call(__func__).must_fail()) return fail();
  if (device < 0 || device >= state().machine.device_count) return fail(cudaErrorInvalidDevice);
  *properties = {};
  std::strcpy(properties->name, "PTX interpreter (not a GPU)");
  properties->totalGlobalMem = state().machine.device_memory;
  properties->major = standin::kArchitecture / 10;
  properties->minor = standin::kArchitecture % 10;
  return cudaSuccess;
}

// Those that Thrust asks for.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (Call(__func__).must_fail()) return fail();
  const std::map<cudaDeviceAttr, int> known{{cudaDevAttrMaxGridDimX, INT32_MAX},
                                            {cudaDevAttrMultiProcessorCount, 132},
                                            {cudaDevAttrComputeCapabilityMajor, standin::kArchitecture / 10},
                                            {cudaDevAttrComputeCapabilityMinor, standin::kArchitecture % 10}};
  if (!known.contains(attribute)) standin::die("it lacks device attribute " + std::to_string(attribute));
  *value = known.at(attribute);
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = standin::selected_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (Call(__func__).must_fail()) return fail();
  if (device < 0 || device >= state().machine.device_count) return fail(cudaErrorInvalidDevice);
  standin::selected_device = device;
  return cudaSuccess;
}
