# The stand-in for the CUDA runtime and cuFFT, and the programs that run nvcc's objects on it.
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# So that a call which the stand-in lacks fails to link, and never reaches the real runtime.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

add_library(cuda_standin STATIC count_report.cpp cufft.cpp devices.cpp launches.cpp memory.cpp modules.cpp streams.cpp)
compile_by_folder(cuda_standin)
# Or each of KissFFT's products is checked for infinities.
target_compile_options(cuda_standin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
target_include_directories(cuda_standin SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cuda_standin PUBLIC ptx PRIVATE PkgConfig::zstd)

add_test_program(spindrift_standin_tests backend_test.cpp standin_test.cpp test_devices.cpp test_kernels.cu
                 ../support/sanitizer_options.cpp)
target_compile_options(spindrift_standin_tests PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${SPINDRIFT_NVCC_OPTIONS}>)
target_link_libraries(spindrift_standin_tests PRIVATE device_tests spindrift_cuda_code cuda_standin)
# AddressSanitizer's allocator finds leaks, and copies to or from freed memory, with no code compiled for it.
target_link_options(spindrift_standin_tests PRIVATE -fsanitize=address)

add_executable(spindrift_on_standin $<TARGET_OBJECTS:spindrift_main>)
target_link_libraries(spindrift_on_standin PRIVATE spindrift_program spindrift_cuda_code cuda_standin)

# Loaded before the Python module, it takes the place of the library of the same name.
add_library(library_on_standin SHARED $<TARGET_OBJECTS:spindrift_core> dlpack_consumer.cpp)
target_link_libraries(library_on_standin PRIVATE spindrift_core spindrift_cuda_code cuda_standin)
set_target_properties(library_on_standin PROPERTIES OUTPUT_NAME spindrift
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
