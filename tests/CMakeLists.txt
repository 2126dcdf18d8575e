find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(osmesa REQUIRED IMPORTED_TARGET osmesa)
include(GoogleTest)
include_directories(.)

# Tests spend longer in the compiler than they run, so they are compiled in batches and barely optimised.
function(add_test_code name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${SPINDRIFT_BY_FOLDER} UNITY_BUILD_BATCH_SIZE 16)
  target_link_libraries(${name} PUBLIC test_support GTest::gmock)
endfunction()

function(add_test_program name)
  add_executable(${name} ${ARGN})
  compile_by_folder(${name})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

add_library(test_support STATIC support/gltf.cpp support/meshes.cpp support/scenes.cpp)
compile_by_folder(test_support)
target_link_libraries(test_support PUBLIC spindrift_program PRIVATE spindrift_core_settings)
target_compile_options(test_support INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
target_compile_definitions(test_support INTERFACE SPINDRIFT_SOURCE="${PROJECT_SOURCE_DIR}"
                           SPINDRIFT_PROGRAM="$<TARGET_FILE:spindrift>" SPINDRIFT_HAS_STANDIN=$<BOOL:${SPINDRIFT_HAS_CUDA}>)

# Files named *device_test.cpp run on every device: each instruction set, any GPU, and the stand-in for one.
file(GLOB_RECURSE host_tests CONFIGURE_DEPENDS host/*_test.cpp kernels/*_test.cpp reference/*_test.cpp)
set(device_tests ${host_tests})
list(FILTER device_tests INCLUDE REGEX "device_test\\.cpp$")
file(GLOB parser_tests host/io/*_test.cpp host/scene/*_test.cpp)
list(REMOVE_ITEM host_tests ${device_tests} ${parser_tests})
add_test_code(device_tests ${device_tests})
target_link_libraries(device_tests PUBLIC PNG::PNG)
add_test_code(host_tests ${host_tests} support/real_devices.cpp)
target_link_libraries(host_tests PUBLIC rapidcheck)
target_compile_definitions(host_tests PRIVATE SPINDRIFT_FAULT_INJECTOR="$<TARGET_FILE:fault_injector>")

set(undefined_behaviour -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all)
list(TRANSFORM SPINDRIFT_PORTABLE_UNITS REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT portable_units.inc CONTENT "${includes}")
add_library(sanitized_kernels STATIC support/sanitized_kernels.cpp)
target_include_directories(sanitized_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(sanitized_kernels PRIVATE -O1 ${undefined_behaviour})
target_compile_definitions(sanitized_kernels PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(sanitized_kernels INTERFACE ${undefined_behaviour})
target_link_libraries(sanitized_kernels PRIVATE spindrift_cpu)

add_test_program(spindrift_tests)
target_link_libraries(spindrift_tests PRIVATE host_tests device_tests sanitized_kernels spindrift_cuda)
add_library(fault_injector MODULE support/fault_injector.cpp)
add_dependencies(spindrift_tests spindrift fault_injector)

# All that reads users' files. The linker takes these objects in place of the library's own.
file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/host/io/*.cpp ${PROJECT_SOURCE_DIR}/src/host/scene/*.cpp)
add_library(sanitized_parsers OBJECT ${parsers})
compile_by_folder(sanitized_parsers)
target_link_libraries(sanitized_parsers PRIVATE spindrift_core spindrift_core_settings)
target_compile_options(sanitized_parsers PRIVATE -O0 -fsanitize=address ${undefined_behaviour})
target_compile_definitions(sanitized_parsers PRIVATE _GLIBCXX_ASSERTIONS)
add_test_code(parser_tests ${parser_tests})
add_test_program(spindrift_parser_tests $<TARGET_OBJECTS:sanitized_parsers> support/sanitizer_options.cpp)
target_link_libraries(spindrift_parser_tests PRIVATE parser_tests spindrift_cuda)
target_link_options(spindrift_parser_tests PRIVATE -fsanitize=address ${undefined_behaviour})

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
add_executable(spindrift_serial_share peers/serial_share.cpp)
target_link_libraries(spindrift_serial_share PRIVATE test_support spindrift_cuda)

get_target_property(instruction_set_objects spindrift_cpu SOURCES)
list(FILTER instruction_set_objects INCLUDE REGEX "TARGET_OBJECTS")
list(TRANSFORM instruction_set_objects REPLACE ".+" "$<FILTER:\\0,INCLUDE,[.]o$>")
add_test(NAME InstructionSets.ShareNoFunction COMMAND_EXPAND_LISTS
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/device/instruction_sets_apart.sh ${instruction_set_objects})
add_test(NAME Install.WorksAwayFromTheBuild COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install.sh ${PROJECT_BINARY_DIR})
add_test(NAME Library.BuildsAProgramOutsideTheCheckout COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/library.sh ${PROJECT_BINARY_DIR})
add_test(NAME Slurm.ItsScriptKeepsEveryWordAndFindsMissingFrames
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/submit_slurm.sh $<TARGET_FILE:spindrift>)
add_test(NAME Includes.AreHeldToTheLayersAndToWhatEachFileUses COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_includes.sh)
if(NOT SPINDRIFT_STRICT)
  set_tests_properties(Includes.AreHeldToTheLayersAndToWhatEachFileUses PROPERTIES SKIP_RETURN_CODE 77)
endif()
add_test(NAME Build.CompilesForTheGpusThatArePresent COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/present_gpus.sh)
add_test(NAME GpuCheck.HoldsBenchToEachTargetAndGoesOnPastAFailure
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/gpu_check.sh $<TARGET_FILE:spindrift>)
# The stand-in lets it see the fields that only a GPU gives.
set(fullest_program $<IF:$<BOOL:${SPINDRIFT_HAS_CUDA}>,spindrift_on_standin,spindrift>)
add_test(NAME Release.KeepsItsPromises
         COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/release/test_promises.py $<TARGET_FILE:${fullest_program}>)
# The system's Python, which has the packaged Selenium.
add_test(NAME Preview.WorksInChromium
         COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/preview/test_preview.py $<TARGET_FILE:spindrift>)
if(SPINDRIFT_PYTHON)
  add_test(NAME Python.PassesPytest COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/python.sh ${Python_EXECUTABLE} ${PROJECT_BINARY_DIR})
  set_tests_properties(Python.PassesPytest PROPERTIES COST 100)  # so that it starts early
endif()
