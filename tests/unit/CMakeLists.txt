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
