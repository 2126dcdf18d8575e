// A batched, in-place, complex-to-real cuFFT plan on one stream.
#pragma once

#include <array>
#include <string>

#include "kernels/device/cuda/cuda_device.h"
#include "kernels/device/cuda/cufft_library.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "spindrift/errors.h"

namespace spindrift::gpu {

class FftPlan {
 public:
  FftPlan(int size, int field_count) : size_(size), field_count_(field_count) {
    std::array<int, 2> sizes{size, size};
    // Null embeddings ask for the basic layout, in which an in-place transform pads each real row by two floats.
    check_cufft(cufft().plan_many(&handle_, 2, sizes.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, batch()),
                "plan the wave transform");
  }
  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan() { cufft().destroy(handle_); }

  void execute(Pair<float>* spectra, cudaStream_t stream) const {
    static_assert(sizeof(cufftComplex) == sizeof(Pair<float>));
    check_cufft(cufft().set_stream(handle_, stream), "take its stream");
    for (int field = 0; field < field_count_; field += batch()) {
      auto* first = reinterpret_cast<cufftComplex*>(row_of(spectra, field, modes_per_field(size_)));
      check_cufft(cufft().execute_c2r(handle_, first, reinterpret_cast<cufftReal*>(first)), "run the wave transform");
    }
  }

 private:
  [[nodiscard]] int batch() const { return fields_per_transform(size_, field_count_); }

  // By number, since older headers lack the names: a missing dependency, or a failure of NVRTC or nvJitLink.
  static std::string describe(cufftResult status) {
    const int code = status;
    if (status == CUFFT_ALLOC_FAILED) return "out of memory";
    const bool lacks_compiler = code >= 0x11 && code <= 0x13;
    return "cufftResult " + std::to_string(code) +
           (lacks_compiler ? "; it needs the toolkit's libnvrtc and libnvJitLink" : "");
  }

  static void check_cufft(cufftResult status, const char* action) {
    if (status == CUFFT_SUCCESS) return;
    throw DeviceError(std::string("cuFFT failed to ") + action + ": " + describe(status));
  }

  int size_;
  int field_count_;
  cufftHandle handle_{};
};

}  // namespace spindrift::gpu
