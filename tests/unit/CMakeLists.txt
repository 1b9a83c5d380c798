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

# For TSan: the tests of `offload` and name lookup, which start threads, and only what they need.
if(FOREGONE_SANITIZE STREQUAL thread)
  set(parts base/asio base/async base/file base/text base/version
    http/beast http/client http/client_connection http/client_route)
  list(TRANSFORM parts REPLACE ".+" "${PROJECT_SOURCE_DIR}/host/\\0.cpp")
  add_executable(thread_tests main.cpp host/base/async_test.cpp http/client_test.cpp ${parts})
  foregone_compile(thread_tests)
  target_compile_definitions(thread_tests PRIVATE FOREGONE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(thread_tests PRIVATE Boost::url OpenSSL::SSL PkgConfig::UTF8PROC doctest::doctest)
endif()
