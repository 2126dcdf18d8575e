# The Python package. pip installs the component `python`, and the tests install it to a folder of their own.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

# With nanobind's runtime in a package of its own, one build serves every Python from 3.10 on.
nanobind_add_module(spindrift_python BACKEND_MODULE nanobind_backend NB_DOMAIN spindrift NB_SUPPRESS_WARNINGS
                    PROTECT_STACK native/call.cpp native/module.cpp)
target_include_directories(spindrift_python PRIVATE .)
target_link_libraries(spindrift_python PRIVATE spindrift_library)
set_target_properties(spindrift_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH "$ORIGIN/lib" BUILD_WITH_INSTALL_RPATH ON)

if(SPINDRIFT_HAS_CUDA)
  find_file(cufft_header cufft.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  file(STRINGS ${cufft_header} cufft_major REGEX "#define CUFFT_VER_MAJOR")
  string(REGEX REPLACE ".* ([0-9]+).*" "libcufft.so.\\1" cufft_library "${cufft_major}")
endif()
target_compile_definitions(spindrift_python PRIVATE SPINDRIFT_CUFFT="${cufft_library}")

set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY spindrift DESTINATION . ${in_package} PATTERN __pycache__ EXCLUDE)
install(TARGETS spindrift_python DESTINATION spindrift ${in_package})
install(TARGETS spindrift DESTINATION spindrift/bin ${in_package})
# A wheel can't hold links.
install(PROGRAMS $<TARGET_FILE:spindrift_library> DESTINATION spindrift/lib
        RENAME $<TARGET_SONAME_FILE_NAME:spindrift_library> ${in_package})
