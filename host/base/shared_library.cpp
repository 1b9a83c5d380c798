#include "host/base/shared_library.hpp"

#include <dlfcn.h>

#include "host/base/error.hpp"

namespace foregone {

SharedLibrary::SharedLibrary(const std::string& name, std::string complaint)
    : complaint_(std::move(complaint)), handle_(checked(::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL))) {}

void* SharedLibrary::address_of(const char* name) const {
  return checked(::dlsym(handle_, name));
}

void* SharedLibrary::checked(void* found) const {
  if (found != nullptr) return found;
  const char* reason = ::dlerror();
  throw Error("{}: {}", complaint_, reason != nullptr ? reason : "a symbol is null");
}

}  // namespace foregone
