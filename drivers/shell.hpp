// The caller of the executable: standard streams, and a batch system's signals.
#pragma once

#include <optional>

#include <kokkr/base/runtime.hpp>

#include "caller.hpp"

namespace kokkr::driver {

class Shell final : public Caller {
 public:
  void print(const std::string& text) override;
  void tell(const std::string& text) override;
  bool is_terminal() const override;

  /// SIGTERM and SIGUSR1 then do not end the process, but are noted.
  void allow_stops() override;
  bool wants_stop() const override;

  void start_kokkos(const std::vector<std::string>& options) override { kokkos_.emplace(options); }

 private:
  std::optional<detail::Runtime> kokkos_;
};

/// From now on, a signal that ends the program leaves no temporary file and no lock behind.
void clear_up_on_signals();

}  // namespace kokkr::driver
