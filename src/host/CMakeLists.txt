embed_files(presets.inc STEM ${PROJECT_SOURCE_DIR}/configs/*.toml)
embed_files(page.inc FILENAME ${CMAKE_CURRENT_SOURCE_DIR}/preview/page/*)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/main\\.cpp$")
set(program_sources ${library_sources})
set(program_folders "/(batch|compare|preview|cli)/[^/]*$")
list(FILTER program_sources INCLUDE REGEX ${program_folders})
list(FILTER library_sources EXCLUDE REGEX ${program_folders})

# How the library's code is compiled. The tests compile its parsers again, under the sanitizers.
add_library(spindrift_core_settings INTERFACE)
target_include_directories(spindrift_core_settings INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(spindrift_core_settings SYSTEM INTERFACE ${FCCP} ${assimp_INCLUDE_DIRS})
target_link_libraries(spindrift_core_settings INTERFACE PkgConfig::isal PkgConfig::stb PkgConfig::tinyobj ZLIB::ZLIB
                      PkgConfig::webp meshoptimizer::meshoptimizer ${TINYGLTF} ${DRACO} ${CMAKE_DL_LIBS})
target_compile_definitions(spindrift_core_settings INTERFACE SPINDRIFT_VERSION="${PROJECT_VERSION}"
                           SPINDRIFT_ASSIMP="${SPINDRIFT_ASSIMP}")

# The library's code. Whatever links it needs a CUDA back end as well: the real one, or the tests' stand-in.
add_library(spindrift_core STATIC ${library_sources})
target_link_libraries(spindrift_core
  PUBLIC spindrift_cpu fmt::fmt nlohmann_json::nlohmann_json OpenEXR::OpenEXR tomlplusplus::tomlplusplus
  PRIVATE spindrift_core_settings)
compile_by_folder(spindrift_core)
# So that stb's filter is vectorised.
set_source_files_properties(io/png.cpp PROPERTIES COMPILE_OPTIONS -O3)

# libspindrift.so, which exports the API of include/spindrift and nothing else.
add_library(spindrift_library SHARED $<TARGET_OBJECTS:spindrift_core>)
add_library(Spindrift::spindrift ALIAS spindrift_library)
target_link_libraries(spindrift_library PRIVATE spindrift_core spindrift_cuda)
set(exported_symbols ${CMAKE_CURRENT_SOURCE_DIR}/api/exported_symbols.map)
target_link_options(spindrift_library PRIVATE LINKER:--version-script=${exported_symbols} LINKER:--no-undefined)
target_compile_features(spindrift_library PUBLIC cxx_std_20)
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/spindrift/*.h)
target_sources(spindrift_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${public_headers})
# Before 1.0, each minor version may change the API.
set_target_properties(spindrift_library PROPERTIES OUTPUT_NAME spindrift EXPORT_NAME spindrift VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINK_DEPENDS ${exported_symbols}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The commands. They link the library's code statically, since they use more of it than the public API.
add_library(spindrift_program STATIC ${program_sources})
target_include_directories(spindrift_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(spindrift_program PUBLIC spindrift_core PRIVATE cxxopts::cxxopts PkgConfig::httplib)
compile_by_folder(spindrift_program)
