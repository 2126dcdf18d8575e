# Enables the CUDA language if there is a toolkit, and sets SPINDRIFT_HAS_CUDA.
set(SPINDRIFT_HAS_CUDA OFF)
if(SPINDRIFT_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(NOT SPINDRIFT_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No nvcc, or SPINDRIFT_CUDA is off: this build renders on the CPU only")
  return()
endif()

# Version 0.1.0 cached its default, with this description.
get_property(description CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
if(description STREQUAL "GPU generations to compile for" AND CMAKE_CUDA_ARCHITECTURES STREQUAL "75-virtual;90-real")
  unset(CMAKE_CUDA_ARCHITECTURES CACHE)
endif()
# Not cached, so that a card that is added later is found.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  include(${CMAKE_CURRENT_LIST_DIR}/present_gpus.cmake)
  architectures_for_present_gpus(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_COMPILER})
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# CMake 3.25 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(SPINDRIFT_HAS_CUDA ON)

# Quick division and roots are within 2 units in the last place. The rasteriser asks for exact ones by name.
set(SPINDRIFT_NVCC_OPTIONS --expt-relaxed-constexpr -lineinfo -prec-div=false -prec-sqrt=false -Xptxas=-warn-spills)
if(SPINDRIFT_STRICT)
  list(APPEND SPINDRIFT_NVCC_OPTIONS -Xptxas=-Werror)
endif()
if(CUDAToolkit_VERSION VERSION_LESS 13)
  list(APPEND SPINDRIFT_NVCC_OPTIONS -no-compress)  # the tests read PTX that is plain, or in CUDA 13's Zstandard
endif()
