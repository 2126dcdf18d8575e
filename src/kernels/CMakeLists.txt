# ---- The CPU back end

add_library(spindrift_cpu STATIC cpu/cpu_device.cpp cpu/instruction_set.cpp)
target_link_libraries(spindrift_cpu PUBLIC TBB::tbb)

function(add_instruction_set id name)
  add_library(spindrift_${id} OBJECT cpu/simd_loops.cpp)
  target_link_libraries(spindrift_${id} PRIVATE xsimd)
  target_compile_definitions(spindrift_${id} PRIVATE SPINDRIFT_ISA=${id} SPINDRIFT_ISA_NAME="${name}")
  # Optimised in every build type: only inlining keeps the sets' code apart.
  target_compile_options(spindrift_${id} PRIVATE -O2 -ffp-contract=fast -fno-trapping-math ${ARGN})
  target_sources(spindrift_cpu PRIVATE $<TARGET_OBJECTS:spindrift_${id}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # A struct of wide registers is past GCC's idea of small. It would be copied by a call, which spills every register.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(inline_copies --param=sra-max-scalarization-size-Ospeed=16384 --param=sra-max-propagations=1024
                      -mmemcpy-strategy=vector_loop:-1:noalign -mmemset-strategy=vector_loop:-1:noalign)
  endif()
  add_instruction_set(baseline SSE2)
  add_instruction_set(avx2 AVX2 -mavx2 -mfma -mtune=haswell ${inline_copies})
  add_instruction_set(avx512 AVX-512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -mfma
                      -mtune=skylake-avx512 -mprefer-vector-width=512 ${inline_copies})
else()
  add_instruction_set(baseline NEON)
endif()

# ---- The CUDA back end. The tests compile the same sources against the stand-in.

set(cuda_sources cuda/cuda_device.cpp cuda/survey.cpp cuda/launch_items.cu cuda/launch_scan.cu cuda/launch_tiles.cu)
list(TRANSFORM cuda_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(SPINDRIFT_CUDA_SOURCES ${cuda_sources} PARENT_SCOPE)

if(NOT SPINDRIFT_HAS_CUDA)
  add_library(spindrift_cuda OBJECT cuda/cuda_absent.cpp)
  return()
endif()

add_library(spindrift_cuda OBJECT ${cuda_sources} cuda/cufft_library.cpp)
target_link_libraries(spindrift_cuda PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
# Where cuFFT is looked for first.
target_link_options(spindrift_cuda INTERFACE "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
target_compile_definitions(spindrift_cuda PRIVATE $<$<CONFIG:Debug>:SPINDRIFT_SYNCHRONOUS_LAUNCH>)
# Quick division and roots are within 2 units in the last place. The rasteriser asks for exact ones by name.
set(nvcc_options --expt-relaxed-constexpr -lineinfo -prec-div=false -prec-sqrt=false -Xptxas=-warn-spills)
if(SPINDRIFT_STRICT)
  list(APPEND nvcc_options -Xptxas=-Werror)
endif()
target_compile_options(spindrift_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
