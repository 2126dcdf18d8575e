// COMPILE_KERNEL(K) makes a kernel's code. The build compiles each .cpp file in a folder of kernels once for each
// instruction set of the CPU, and once with nvcc. A kernel that is slow to compile gets a file to itself.
#pragma once

// IWYU pragma: begin_exports
#if defined(__CUDACC__)
#include "kernels/device/cuda/launch_items.h"
#elif defined(SPINDRIFT_ISA)
#include "kernels/device/cpu/simd_items.h"
#endif
// IWYU pragma: end_exports
