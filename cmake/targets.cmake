# The include path offers `host/` and nothing else, so a file that reaches into a plugin that is not its
# own does not compile.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/host ${PROJECT_BINARY_DIR}/include/host SYMBOLIC)

# What every file is compiled with. It must be the same for all, or they could not share one precompiled header.
add_library(foregone_settings INTERFACE)
target_include_directories(foregone_settings INTERFACE ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(foregone_settings INTERFACE
  BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION BOOST_ASIO_NO_DEPRECATED)
target_compile_options(foregone_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fstack-protector-strong -fPIE -pthread
  $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-designated-field-initializers>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_link_libraries(foregone_settings INTERFACE Boost::json fmt::fmt Threads::Threads)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(foregone_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(foregone_precompiled PRIVATE foregone_settings)
target_precompile_headers(foregone_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)

function(foregone_compile target)
  target_link_libraries(${target} PUBLIC foregone_settings)
  target_precompile_headers(${target} REUSE_FROM foregone_precompiled)
endfunction()

# foregone_plugin([LIBRARY...]): builds the current folder as the target `plugin_<folder>`.
function(foregone_plugin)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(plugin_${name} STATIC ${sources})
  foregone_compile(plugin_${name})
  target_link_libraries(plugin_${name} PUBLIC foregone_host PRIVATE ${ARGN})
  set_property(GLOBAL APPEND PROPERTY FOREGONE_PLUGINS plugin_${name})
endfunction()
