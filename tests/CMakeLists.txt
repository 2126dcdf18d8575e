find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(osmesa REQUIRED IMPORTED_TARGET osmesa)
include(GoogleTest)
include_directories(.)

function(add_test_program name)
  add_executable(${name} ${ARGN})
  compile_by_folder(${name})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

add_library(test_support STATIC support/meshes.cpp support/scenes.cpp)
compile_by_folder(test_support)
target_link_libraries(test_support PUBLIC spindrift_host)
# Tests spend longer in the compiler than they run.
target_compile_options(test_support INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O1>)

# Files named *device_test.cpp run on every device: each instruction set, any GPU, and the stand-in for one.
file(GLOB_RECURSE host_tests CONFIGURE_DEPENDS host/*_test.cpp kernels/*_test.cpp reference/*_test.cpp)
set(device_tests ${host_tests})
list(FILTER device_tests INCLUDE REGEX "device_test\\.cpp$")
list(REMOVE_ITEM host_tests ${device_tests})
add_library(device_tests OBJECT ${device_tests})
set_target_properties(device_tests PROPERTIES UNITY_BUILD ${SPINDRIFT_BY_FOLDER} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(device_tests PRIVATE test_support GTest::gmock PNG::PNG)

add_library(sanitized_kernels STATIC support/sanitized_kernels.cpp)
set(undefined_behaviour -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(sanitized_kernels PRIVATE -O1 ${undefined_behaviour})
target_compile_definitions(sanitized_kernels PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(sanitized_kernels INTERFACE ${undefined_behaviour})
target_link_libraries(sanitized_kernels PRIVATE spindrift_cpu)

add_test_program(spindrift_tests ${host_tests} support/real_devices.cpp)
target_link_libraries(spindrift_tests PRIVATE device_tests sanitized_kernels spindrift_cuda rapidcheck)
target_compile_definitions(spindrift_tests PRIVATE SPINDRIFT_SOURCE="${PROJECT_SOURCE_DIR}"
                           SPINDRIFT_PROGRAM="$<TARGET_FILE:spindrift>" SPINDRIFT_HAS_STANDIN=$<BOOL:${SPINDRIFT_HAS_CUDA}>)
add_dependencies(spindrift_tests spindrift)

add_subdirectory(ptx)
if(SPINDRIFT_HAS_CUDA)
  add_subdirectory(cuda_standin)
endif()

add_library(llvmpipe STATIC peers/llvmpipe.cpp)
target_compile_definitions(llvmpipe PRIVATE GL_GLEXT_PROTOTYPES)
target_link_libraries(llvmpipe PUBLIC test_support PkgConfig::osmesa)
add_test_program(spindrift_peer_tests peers/llvmpipe_test.cpp)
target_link_libraries(spindrift_peer_tests PRIVATE llvmpipe spindrift_cuda)
add_executable(spindrift_time_peers peers/time_peers.cpp)
target_link_libraries(spindrift_time_peers PRIVATE llvmpipe spindrift_cuda PkgConfig::stb)

get_target_property(instruction_set_objects spindrift_cpu SOURCES)
list(FILTER instruction_set_objects INCLUDE REGEX "TARGET_OBJECTS")
add_test(NAME InstructionSets.ShareNoFunction
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/instruction_sets_apart.sh ${instruction_set_objects})
add_test(NAME Install.WorksAwayFromTheBuild COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install.sh ${PROJECT_BINARY_DIR})
add_test(NAME Slurm.ItsScriptKeepsEveryWordAndFindsMissingFrames
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/submit_slurm.sh $<TARGET_FILE:spindrift>)
add_test(NAME Build.CompilesForTheGpusThatArePresent COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/present_gpus.sh)
add_test(NAME GpuCheck.HoldsBenchToEachTargetAndGoesOnPastAFailure
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/gpu_check.sh $<TARGET_FILE:spindrift>)
# The system's Python, which has the packaged Selenium.
add_test(NAME Preview.WorksInChromium
         COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/preview/test_preview.py $<TARGET_FILE:spindrift>)
