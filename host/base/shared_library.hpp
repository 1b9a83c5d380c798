#pragma once

#include <string>

namespace foregone {

/// A library that is opened at run time, and stays loaded as long as the process lives.
class SharedLibrary {
 public:
  /// `name` is a path or a soname. This and `find` throw `Error`: `complaint`, then the dynamic linker's
  /// words.
  SharedLibrary(const std::string& name, std::string complaint);

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;
  void* checked(void* found) const;

  std::string complaint_;
  void* handle_;
};

}  // namespace foregone
