# What plugins in shared libraries need: symbols from the executable, an ABI tag, headers and a CMake package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# A plugin may call any part of the host, also one that no built-in plugin uses.
target_sources(foregone PRIVATE $<TARGET_OBJECTS:foregone_host>)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.list)
set_target_properties(foregone PROPERTIES LINK_DEPENDS ${exports})
target_link_options(foregone PRIVATE LINKER:--dynamic-list=${exports})

# Only the loader is compiled with the headers' hash, so a new one rebuilds one file.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} host/*.hpp)
list(FILTER headers EXCLUDE REGEX "^host/cli/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
get_target_property(FOREGONE_DEFINITIONS foregone_settings INTERFACE_COMPILE_DEFINITIONS)
set(hashes ${FOREGONE_DEFINITIONS})
foreach(header IN LISTS headers)
  file(SHA256 ${PROJECT_SOURCE_DIR}/${header} hash)
  list(APPEND hashes ${hash})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/foregone/${folder})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 FOREGONE_HEADERS)
set_source_files_properties(host/plugin/library.cpp TARGET_DIRECTORY foregone_host PROPERTIES
  COMPILE_DEFINITIONS FOREGONE_HEADERS="${FOREGONE_HEADERS}" SKIP_PRECOMPILE_HEADERS ON)

set(package ${CMAKE_INSTALL_DATADIR}/cmake/foregone)
configure_package_config_file(cmake/foregone-config.cmake.in sdk/foregone-config.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(sdk/foregone-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/sdk/ DESTINATION ${package})
install(FILES cmake/compiler.cmake DESTINATION ${package})
