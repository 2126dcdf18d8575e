# Run by CPack. Adds to the tarball each library that the program needs, with its licence; all but the C and C++
# runtimes, which must match the other machine's loader and driver.
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()

set(prefix ${CPACK_TEMPORARY_INSTALL_DIRECTORY})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/spindrift MODULES ${CPACK_SPINDRIFT_ASSIMP}
     RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
file(MAKE_DIRECTORY ${prefix}/lib/spindrift ${prefix}/share/doc/spindrift/licences)
foreach(library IN LISTS libraries CPACK_SPINDRIFT_ASSIMP)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${prefix}/lib/spindrift/${name})
  execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package ${owner})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${prefix}/share/doc/spindrift/licences/${package})
endforeach()
# Draco is linked statically.
file(COPY_FILE /usr/share/doc/libdraco-dev/copyright ${prefix}/share/doc/spindrift/licences/libdraco-dev)
