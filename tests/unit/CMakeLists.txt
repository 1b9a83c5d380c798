find_package(doctest CONFIG REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

# Test code is compiled without optimisation, which is several times quicker; the code under test is not.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
get_property(plugins GLOBAL PROPERTY FOREGONE_PLUGINS)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(unit_tests PRIVATE -O0)
target_precompile_headers(unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
target_link_libraries(unit_tests PRIVATE foregone_host ${plugins} doctest::doctest ${RAPIDCHECK_LIBRARY})

# For TSan: the tests of `offload` and name lookup, which start threads. They need no plugin.
if(FOREGONE_SANITIZE STREQUAL thread)
  add_executable(thread_tests main.cpp host/base/async_test.cpp host/http/client/client_test.cpp)
  foregone_compile(thread_tests)
  target_link_libraries(thread_tests PRIVATE foregone_host doctest::doctest)
endif()
