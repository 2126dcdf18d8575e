# Each .cpp file in a folder of kernels is compiled for every back end, or if it is named cpu_*.cpp for the CPU alone.
file(GLOB cpu_units CONFIGURE_DEPENDS */*.cpp)
set(portable_units ${cpu_units})
list(FILTER portable_units EXCLUDE REGEX "/cpu_[^/]*$")
file(GLOB gpu_units CONFIGURE_DEPENDS */*.cu)
set(SPINDRIFT_PORTABLE_UNITS ${portable_units} PARENT_SCOPE)

# What the host and the kernels must agree on: see device/kernel.h.
add_library(spindrift_architectures INTERFACE)
target_compile_definitions(spindrift_architectures INTERFACE SPINDRIFT_HAS_CUDA=$<BOOL:${SPINDRIFT_HAS_CUDA}>)

add_subdirectory(device/cpu)
add_subdirectory(device/cuda)
