// The stand-in's cuFFT, on KissFFT: in-place, two-dimensional, complex-to-real transforms in the basic layout.
#include <cufft.h>
#include <kissfft/kissfft.hh>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

#include "cuda_standin/internal.h"
#include "kernels/device/cuda/cufft_library.h"

namespace {

using Complex = std::complex<float>;
using namespace standin;

struct Plan {
  std::size_t rows, columns, batch;
  int device;
  cudaStream_t stream = nullptr;
  std::shared_ptr<int> users = std::make_shared<int>();  // queued work holds a copy

  [[nodiscard]] std::size_t pitch() const { return columns / 2 + 1; }
};
std::map<cufftHandle, Plan> plans;
cufftHandle last_handle = 0;

// cuFFT's result is undefined otherwise. Only the first and last columns hold both halves of a pair.
void require_hermitian(const Plan& plan, const Complex* field) {
  for (const std::size_t x : {std::size_t{0}, plan.columns / 2}) {
    for (std::size_t y = 0; y < plan.rows; ++y) {
      const Complex value = field[y * plan.pitch() + x];
      const Complex mirror = std::conj(field[(plan.rows - y) % plan.rows * plan.pitch() + x]);
      if (!(std::abs(value - mirror) <= 1e-3f * std::abs(value) + 1e-9f))
        die("the input of a C2R transform is not Hermitian");
    }
  }
}

void transform(const Plan& plan, Complex* field) {
  require_hermitian(plan, field);
  const kissfft<float> down(plan.rows, true);
  const kissfft<float> across(plan.columns, true);
  std::vector<Complex> by_column(plan.rows * plan.pitch());
  for (std::size_t x = 0; x < plan.pitch(); ++x)
    down.transform(field + x, &by_column[x * plan.rows], 0, 1, plan.pitch());

  std::vector<Complex> modes(plan.columns);
  std::vector<Complex> values(plan.columns);
  for (std::size_t y = 0; y < plan.rows; ++y) {
    for (std::size_t x = 0; x < plan.columns; ++x) {
      modes[x] =
          x < plan.pitch() ? by_column[x * plan.rows + y] : std::conj(by_column[(plan.columns - x) * plan.rows + y]);
    }
    across.transform(modes.data(), values.data());
    auto* reals = reinterpret_cast<float*>(field + y * plan.pitch());
    for (std::size_t x = 0; x < plan.columns; ++x) reals[x] = values[x].real();
    reals[plan.columns] = reals[plan.columns + 1] = NAN;  // padding, which cuFFT leaves undefined
  }
}

}  // namespace

// NOLINTBEGIN(readability-non-const-parameter): cuFFT's own signatures
cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int /*istride*/, int /*idist*/,
                          int* onembed, int /*ostride*/, int /*odist*/, cufftType type, int batch) {
  const Call call(__func__);
  if (call.must_fail()) return CUFFT_ALLOC_FAILED;
  if (type != CUFFT_C2R || rank != 2 || inembed != nullptr || onembed != nullptr) return CUFFT_NOT_SUPPORTED;
  if (n[0] < 1 || n[1] < 1 || batch < 1 || 1.0 * n[0] * (n[1] + 2) * batch >= 0x1p31) return CUFFT_INVALID_SIZE;
  *plan = ++last_handle;
  plans[*plan] = {static_cast<std::size_t>(n[0]), static_cast<std::size_t>(n[1]), static_cast<std::size_t>(batch),
                  current_device()};
  note_created();
  return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  const Call call(__func__);
  if (call.must_fail() || !plans.contains(plan)) return CUFFT_INVALID_PLAN;
  plans[plan].stream = stream;
  return CUFFT_SUCCESS;
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  const Call call(__func__);
  if (!plans.contains(plan)) return CUFFT_INVALID_PLAN;
  const Plan& shape = plans[plan];
  if (call.must_fail() || shape.device != current_device() || !is_current_stream(shape.stream))
    return CUFFT_EXEC_FAILED;
  if (static_cast<void*>(input) != output) return CUFFT_NOT_SUPPORTED;
  std::byte* bytes = device_bytes(input, shape.batch * shape.rows * shape.pitch() * sizeof(Complex));
  if (bytes == nullptr) return CUFFT_INVALID_VALUE;
  enqueue(shape.stream, [shape, fields = reinterpret_cast<Complex*>(bytes)] {
    for (std::size_t field = 0; field < shape.batch; ++field)
      transform(shape, fields + field * shape.rows * shape.pitch());
  });
  return CUFFT_SUCCESS;
}

// NOLINTEND(readability-non-const-parameter)

cufftResult cufftDestroy(cufftHandle plan) {
  const Call call(__func__);
  if (plans.contains(plan) && plans[plan].users.use_count() > 1) die("cufftDestroy of a plan with work queued");
  if (plans.erase(plan) == 0) die("cufftDestroy of a plan that does not exist");
  note_destroyed();
  return call.must_fail() ? CUFFT_INVALID_PLAN : CUFFT_SUCCESS;
}

const spindrift::gpu::CufftLibrary& spindrift::gpu::cufft() {
  static const CufftLibrary library{cufftPlanMany, cufftSetStream, cufftExecC2R, cufftDestroy};
  return library;
}
