#include "kernels/device/cuda/cufft_library.h"

#include <dlfcn.h>

#include <string>

#include "spindrift/errors.h"

namespace spindrift::gpu {
namespace {

template <class T>
T* or_throw(T* found) {
  if (found == nullptr)
    throw DeviceError(std::string("cuFFT can't be loaded (") + dlerror() +
                      "); add the CUDA toolkit's lib64 to LD_LIBRARY_PATH");
  return found;
}

CufftLibrary load_library() {
  void* library = or_throw(dlopen(("libcufft.so." + std::to_string(CUFFT_VER_MAJOR)).c_str(), RTLD_NOW | RTLD_LOCAL));
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(or_throw(dlsym(library, name)));
  };
  CufftLibrary functions{};
  bind(functions.plan_many, "cufftPlanMany");
  bind(functions.set_stream, "cufftSetStream");
  bind(functions.execute_c2r, "cufftExecC2R");
  bind(functions.destroy, "cufftDestroy");
  return functions;
}

}  // namespace

const CufftLibrary& cufft() {
  static const CufftLibrary library = load_library();
  return library;
}

}  // namespace spindrift::gpu
