# No fuzzer is part of `all`. They are declared in every build so that clang-tidy knows them, but link only
# where FOREGONE_SANITIZE is `address`.
add_library(fuzz_driver OBJECT EXCLUDE_FROM_ALL driver.cpp)
foregone_compile(fuzz_driver)

# foregone_fuzzer(NAME [PLUGIN...]): builds NAME_fuzzer.cpp as the target NAME_fuzzer.
function(foregone_fuzzer name)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  foregone_compile(${name}_fuzzer)
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_driver foregone_host ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

foregone_fuzzer(audit plugin_harnessmm)
foregone_fuzzer(bank plugin_harnessmm)
foregone_fuzzer(guard plugin_harnessmm)
foregone_fuzzer(matchers plugin_fast_path)
foregone_fuzzer(schema)
foregone_fuzzer(stream plugin_provider_anthropic plugin_provider_responses)
