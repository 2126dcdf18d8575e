# The whole program on the stand-in, optimised and with no sanitizer, for scripts/kernel-costs to count.

add_library(no_sanitizer OBJECT no_sanitizer.cpp)

list(FILTER standin_sources EXCLUDE REGEX "(_test|test_devices)\\.cpp$")
add_executable(spindrift_on_standin ${PROJECT_SOURCE_DIR}/src/host/cli/main.cpp ${standin_sources} ${SPINDRIFT_CUDA_SOURCES})
set_target_properties(spindrift_on_standin PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(spindrift_on_standin BEFORE PRIVATE ../cuda_standin/include)
# One lane, with fused multiply-adds and three operands, is as near as x86 comes to a GPU's thread.
target_compile_options(spindrift_on_standin PRIVATE -O2 -march=haswell -ffp-contract=fast -fno-trapping-math
                       -fno-tree-vectorize)
# Counts go to the function that holds the code, so each kernel must hold all that it calls.
set(inline_everything -finline-limit=200000 --param=large-function-growth=100000 --param=inline-unit-growth=100000
                      --param=large-stack-frame-growth=100000)
set_source_files_properties(${SPINDRIFT_CUDA_SOURCES} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "${inline_everything}")
target_link_libraries(spindrift_on_standin PRIVATE spindrift_host no_sanitizer Boost::context)
