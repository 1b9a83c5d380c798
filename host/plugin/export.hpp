// What turns a shared library into a plugin: `FOREGONE_EXPORT_PLUGIN(describe)`, once, at global scope.
#pragma once

#include <fmt/core.h>
#include <boost/config.hpp>
#include <boost/version.hpp>
#include <version>

#include "host/plugin/plugin.hpp"

#ifndef FOREGONE_HEADERS
#error "Build this file with foregone_add_plugin(), from find_package(foregone)."
#endif

#if defined(_LIBCPP_VERSION)
#define FOREGONE_STDLIB "libc++ " BOOST_STRINGIZE(_LIBCPP_VERSION)
#elif defined(_GLIBCXX_DEBUG) || !_GLIBCXX_USE_CXX11_ABI
#define FOREGONE_STDLIB "libstdc++ " BOOST_STRINGIZE(_GLIBCXX_RELEASE) " with debug or old containers"
#else
#define FOREGONE_STDLIB "libstdc++ " BOOST_STRINGIZE(_GLIBCXX_RELEASE)
#endif

/// All that fixes the layout of what a plugin and the host share. `FOREGONE_HEADERS` is the build's hash of
/// the public headers.
#define FOREGONE_ABI                                       \
  "headers " FOREGONE_HEADERS ", Boost " BOOST_LIB_VERSION \
  ", fmt " BOOST_STRINGIZE(FMT_VERSION) ", " FOREGONE_STDLIB

/// The host looks for this in a library's bytes, so it can refuse one without running any of it.
#define FOREGONE_ABI_MARK "@(#)foregone-abi: "

/// `describe` is a function that returns the library's `const Plugin&`.
#define FOREGONE_EXPORT_PLUGIN(describe)                                                                \
  extern "C" [[gnu::visibility("default")]] const char foregone_abi[] = FOREGONE_ABI_MARK FOREGONE_ABI; \
  extern "C" [[gnu::visibility("default")]] const foregone::Plugin* foregone_plugin() {                 \
    return &(describe)();                                                                               \
  }
