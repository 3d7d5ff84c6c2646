#include <kokkr/base/error.hpp>
#include <kokkr/base/kokkos.hpp>
#include <kokkr/base/runtime.hpp>

namespace kokkr::detail {

Runtime::Runtime(std::vector<std::string> options) {
  adapt_kokkos_options(options);
  std::string program = "kokkr";
  std::vector<char*> argv{program.data()};
  for (std::string& option : options) argv.push_back(option.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  Kokkos::initialize(argc, argv.data());
  if (argc > 1) {
    Kokkos::finalize();
    throw InputError("Kokkos does not know " + std::string(argv[1]) + "; see --kokkos-help");
  }
}

Runtime::~Runtime() { Kokkos::finalize(); }

}  // namespace kokkr::detail
