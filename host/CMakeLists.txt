file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/host/cli/")
add_library(foregone_host STATIC ${sources})
foregone_compile(foregone_host)
foregone_embed(foregone_host schemas panel demo completions suites)
target_include_directories(foregone_host SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
# The little of spdlog that is used is compiled into one file: loading the shared library would slow every start.
target_link_libraries(foregone_host
  PUBLIC Boost::url PkgConfig::RE2 PkgConfig::UTF8PROC
  PRIVATE OpenSSL::SSL SQLite::SQLite3 spdlog::spdlog_header_only yaml-cpp ${CMAKE_DL_LIBS})
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS FOREGONE_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
