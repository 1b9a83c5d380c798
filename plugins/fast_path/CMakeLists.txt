# Each matchers/NAME.cpp defines `match_NAME`, and is listed here by being there.
file(GLOB matchers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/matchers CONFIGURE_DEPENDS matchers/*.cpp)
list(TRANSFORM matchers REPLACE "(.+)\\.cpp" "MATCHER(\\1)\n")
list(JOIN matchers "" matchers)
file(CONFIGURE OUTPUT matchers.inc CONTENT "${matchers}")

# Lua is linked statically: one more shared library would slow every start.
pkg_check_modules(LUA REQUIRED lua5.4)
find_library(LUA_ARCHIVE NAMES liblua5.4.a liblua.a ${LUA_LIBRARIES} HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
foregone_plugin(${LUA_ARCHIVE})
target_include_directories(plugin_fast_path SYSTEM PRIVATE ${LUA_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
