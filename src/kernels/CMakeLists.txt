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

# ---- The CUDA back end

if(NOT SPINDRIFT_HAS_CUDA)
  add_library(spindrift_cuda OBJECT cuda/cuda_absent.cpp)
  return()
endif()

# The tests link these same objects with a stand-in for the runtime and cuFFT.
add_library(spindrift_cuda_code OBJECT cuda/cuda_device.cpp cuda/survey.cpp cuda/launch_items.cu cuda/launch_scan.cu
            cuda/launch_tiles.cu)
target_include_directories(spindrift_cuda_code SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(spindrift_cuda_code PRIVATE $<$<CONFIG:Debug>:SPINDRIFT_SYNCHRONOUS_LAUNCH>)
target_compile_options(spindrift_cuda_code PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${SPINDRIFT_NVCC_OPTIONS}>)

# Subnormal numbers count as zero, which spares approximate instructions their scaling. The rasteriser's depth is exact.
set_source_files_properties(cuda/launch_items.cu PROPERTIES COMPILE_OPTIONS -ftz=true)

add_library(spindrift_cuda OBJECT cuda/cufft_library.cpp)
target_link_libraries(spindrift_cuda PUBLIC $<TARGET_OBJECTS:spindrift_cuda_code> CUDA::cudart_static ${CMAKE_DL_LIBS})
add_dependencies(spindrift_cuda spindrift_cuda_code)
# Where cuFFT is looked for first.
target_link_options(spindrift_cuda INTERFACE "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
