add_library(spindrift_cpu STATIC cpu_device.cpp instruction_set.cpp)
target_link_libraries(spindrift_cpu PUBLIC spindrift_architectures TBB::tbb)

# Fastest first. instruction_set.cpp knows from the name whether a processor has the set.
set(count 0)
macro(add_instruction_set id name)
  add_library(spindrift_${id} OBJECT simd_loops.cpp ${cpu_units})
  target_link_libraries(spindrift_${id} PRIVATE spindrift_architectures xsimd)
  target_compile_definitions(spindrift_${id} PRIVATE SPINDRIFT_ISA=${id} SPINDRIFT_ISA_NAME="${name}"
                             SPINDRIFT_ISA_INDEX=${count})
  target_compile_options(spindrift_${id} PRIVATE -ffp-contract=fast -fno-trapping-math ${ARGN})
  target_precompile_headers(spindrift_${id} PRIVATE simd_items.h)
  target_sources(spindrift_cpu PRIVATE $<TARGET_OBJECTS:spindrift_${id}>)
  math(EXPR count "${count} + 1")
endmacro()

# GCC 12's own AVX-512 headers start from a deliberately undefined register.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(allow_undefined_registers -Wno-uninitialized -Wno-maybe-uninitialized)
endif()

if(SPINDRIFT_NATIVE_ONLY)
  add_instruction_set(native native -O1 -march=native ${allow_undefined_registers})
  target_compile_definitions(spindrift_native PRIVATE KERNEL_FN=inline SIMD_ENTRY_POINT=)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # A struct of wide registers is past GCC's idea of small. It would be copied by a call, which spills every register.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(inline_copies --param=sra-max-scalarization-size-Ospeed=16384 --param=sra-max-propagations=1024
                      -mmemcpy-strategy=vector_loop:-1:noalign -mmemset-strategy=vector_loop:-1:noalign)
  endif()
  # Optimised in every build type: only inlining keeps the sets' code apart.
  add_instruction_set(avx512 AVX-512 -O2 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -mfma
                      -mtune=skylake-avx512 -mprefer-vector-width=512 ${inline_copies} ${allow_undefined_registers})
  add_instruction_set(avx2 AVX2 -O2 -mavx2 -mfma -mtune=haswell ${inline_copies})
  add_instruction_set(baseline SSE2 -O2)
else()
  add_instruction_set(baseline NEON -O2)
endif()
target_compile_definitions(spindrift_architectures INTERFACE SPINDRIFT_INSTRUCTION_SET_COUNT=${count})
