// cuFFT ships only as a very large shared library. It is loaded on first use, so that the program starts without it.
#pragma once

#include <cufft.h>

namespace spindrift::gpu {

struct CufftLibrary {
  decltype(&cufftPlanMany) plan_many;
  decltype(&cufftSetStream) set_stream;
  decltype(&cufftExecC2R) execute_c2r;
  decltype(&cufftDestroy) destroy;
};

// Throws DeviceError if it can't be loaded.
const CufftLibrary& cufft();

}  // namespace spindrift::gpu
