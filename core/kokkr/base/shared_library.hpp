// A vendor's library that is loaded at run time, so that programs also start without it.
#pragma once

#include <string>

#include <dlfcn.h>

namespace kokkr::detail {

/// It stays loaded until the program ends.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_LAZY)) {}

  /// For functions that return 0 on success; false too if there is none of this name. The arguments
  /// must have the very types that it takes.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* function = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

 private:
  void* handle_;
};

}  // namespace kokkr::detail
