// The summary of a run that --report writes, for scripts.
#pragma once

#include <map>
#include <string>

#include <kokkr/base/version.hpp>

namespace kokkr::io {

struct Report {
  std::string command;
  int exit_code = 0;
  std::string status;
  std::string message;                    // of an error
  std::map<std::string, double> seconds;  // per phase, and in total
  std::map<std::string, double> figures;  // such as flops
  detail::Facts build;
};

std::string to_json(const Report& report);

}  // namespace kokkr::io
