// The summary of a run that --report writes, for scripts.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <kokkr/base/version.hpp>

namespace kokkr::io {

struct Report {
  using Figures = std::map<std::string, double>;

  std::string command;
  int exit_code = 0;
  std::string status;
  std::string message;                    // of an error
  Figures seconds;                        // per phase, and in total
  std::map<std::string, Figures> joules;  // the same, by component; NaN where not measured
  Figures figures;                        // such as flops
  detail::Facts build;

  // A command's further results, by their keys.
  std::map<std::string, Figures> groups;
  std::map<std::string, std::vector<Figures>> tables;
  std::map<std::string, std::vector<std::string>> notes;
};

std::string to_json(const Report& report);

/// Whether a file holds something that is no report.
bool holds_other_than_a_report(const std::filesystem::path& path);

}  // namespace kokkr::io
