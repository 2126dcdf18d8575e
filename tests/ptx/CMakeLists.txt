# The PTX interpreter. It runs only where it was built, so it uses all of this processor's instructions.
file(GLOB ptx_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER ptx_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(ptx STATIC ${ptx_sources})
compile_by_folder(ptx)
target_compile_options(ptx PRIVATE -O3 -march=native -fwrapv -ffp-contract=off -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(ptx PRIVATE -mprefer-vector-width=512)
endif()

add_executable(spindrift_ptx_tests interpreter_test.cpp)
target_compile_options(spindrift_ptx_tests PRIVATE -O1)
target_link_libraries(spindrift_ptx_tests PRIVATE ptx GTest::gmock_main)
gtest_discover_tests(spindrift_ptx_tests DISCOVERY_MODE PRE_TEST)
