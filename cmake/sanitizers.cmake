set(FOREGONE_SANITIZE "" CACHE STRING "address (with UBSan and the fuzzers), thread, or empty for neither")
if(FOREGONE_SANITIZE STREQUAL address)
  set(sanitizers -fsanitize=address,undefined)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-recover=undefined -D_GLIBCXX_ASSERTIONS)
elseif(FOREGONE_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
elseif(FOREGONE_SANITIZE)
  message(FATAL_ERROR "FOREGONE_SANITIZE is '${FOREGONE_SANITIZE}': use address or thread.")
else()
  return()
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer")
add_compile_options(${sanitizers})
add_link_options(${sanitizers} -fuse-ld=lld)

# A test may expect a child to fail, and gives it an environment of its own. So that no report goes unseen,
# foregone itself knows to write its reports into reports/.
set(report_options ${PROJECT_BINARY_DIR}/report_options.cpp)
file(CONFIGURE OUTPUT ${report_options} @ONLY CONTENT [[
#define REPORTS "log_path='@PROJECT_BINARY_DIR@/reports/report'"
#define OPTIONS REPORTS ":print_stacktrace=1"
extern "C" const char* __asan_default_options() { return OPTIONS ":handle_abort=1:allocator_may_return_null=1"; }
extern "C" const char* __ubsan_default_options() { return OPTIONS; }
extern "C" const char* __tsan_default_options() { return REPORTS; }
]])
cmake_language(DEFER CALL target_sources foregone PRIVATE ${report_options})
