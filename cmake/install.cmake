# What `cmake --install` installs, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The tarball's libraries lie here. Unlike a RUNPATH, an RPATH also finds what those libraries need in turn.
# It is linked in at once. To leave room for it, CMake would pad the RPATH with empty entries, which mean the current
# folder.
set_target_properties(spindrift spindrift_library PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/spindrift" BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(spindrift PRIVATE LINKER:--disable-new-dtags)
target_link_options(spindrift_library PRIVATE LINKER:--disable-new-dtags)

add_custom_command(TARGET spindrift POST_BUILD
  COMMAND spindrift --man-page > spindrift.1
  COMMAND spindrift --bash-completion > spindrift.bash
  BYPRODUCTS spindrift.1 spindrift.bash)

install(TARGETS spindrift)
install(TARGETS spindrift_library EXPORT Spindrift FILE_SET HEADERS)
# The library's own dependencies are all private, so its targets are the whole package.
install(EXPORT Spindrift NAMESPACE Spindrift:: FILE SpindriftConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Spindrift)
write_basic_package_version_file(SpindriftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/SpindriftConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Spindrift)
install(PROGRAMS scripts/submit-slurm TYPE BIN RENAME spindrift-submit-slurm)
install(FILES ${PROJECT_BINARY_DIR}/spindrift.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/spindrift.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME spindrift)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(FILES scripts/blender/apply_bake.py DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts/blender)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Spindrift developers")
set(CPACK_PACKAGE_DESCRIPTION "Turns a sea state into frames, on CUDA or on the CPU.")
set(CPACK_PACKAGE_FILE_NAME spindrift-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/bundle_libraries.cmake)
find_library(CPACK_SPINDRIFT_ASSIMP ${SPINDRIFT_ASSIMP} HINTS ${assimp_LIBRARY_DIRS} REQUIRED)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # which also has ldconfig run
set(CPACK_DEBIAN_PACKAGE_DEPENDS libassimp${assimp_major})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, gdal-bin")
include(CPack)
