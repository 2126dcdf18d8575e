if(NOT SPINDRIFT_HAS_CUDA)
  add_library(spindrift_cuda OBJECT cuda_absent.cpp)
  target_link_libraries(spindrift_cuda PRIVATE spindrift_architectures)
  return()
endif()

# Subnormal numbers count as zero, which spares approximate instructions their scaling. The rasteriser's tile loop is a
# .cu file, and its depth is exact.
set_source_files_properties(${portable_units} PROPERTIES LANGUAGE CUDA COMPILE_OPTIONS -ftz=true)

# The tests link these same objects with a stand-in for the runtime and cuFFT.
add_library(spindrift_cuda_code OBJECT cuda_device.cpp survey.cpp launch_scan.cu probe_image.cu ${portable_units}
            ${gpu_units})
target_link_libraries(spindrift_cuda_code PRIVATE spindrift_architectures)
target_include_directories(spindrift_cuda_code SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(spindrift_cuda_code PRIVATE $<$<CONFIG:Debug>:SPINDRIFT_SYNCHRONOUS_LAUNCH>)
target_compile_options(spindrift_cuda_code PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${SPINDRIFT_NVCC_OPTIONS}>)

add_library(spindrift_cuda OBJECT cufft_library.cpp)
target_link_libraries(spindrift_cuda PUBLIC $<TARGET_OBJECTS:spindrift_cuda_code> CUDA::cudart_static ${CMAKE_DL_LIBS})
add_dependencies(spindrift_cuda spindrift_cuda_code)
# Where cuFFT is looked for first.
target_link_options(spindrift_cuda INTERFACE "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
