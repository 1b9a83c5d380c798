if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "g++ ${CMAKE_CXX_COMPILER_VERSION} miscompiles coroutines. "
    "Use clang 19 or g++ 13, or later: -DCMAKE_CXX_COMPILER=clang++-19 in a fresh build folder.")
endif()
