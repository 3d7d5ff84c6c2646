#include <cmath>
#include <cstdint>
#include <fstream>

#include <nlohmann/json.hpp>

#include <kokkr/results/report.hpp>

namespace kokkr::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* not_measured = "not measured";

Json to_object(const Report::Figures& figures) {
  Json json = Json::object();
  for (const auto& [name, value] : figures) {
    const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
    json[name] = whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }
  return json;
}

Json joules_of(const Report& report) {
  Json json;
  bool measured = false;
  for (const auto& [phase, components] : report.joules) {
    for (const auto& [component, joules] : components) {
      json[phase][component] = std::isnan(joules) ? Json(not_measured) : Json(joules);
      measured = measured || !std::isnan(joules);
    }
  }
  return measured ? json : Json(not_measured);
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{
      {"command", report.command}, {"status", report.status}, {"exit_code", report.exit_code}};
  if (!report.message.empty()) json["message"] = report.message;
  json["seconds"] = report.seconds;
  json["joules"] = joules_of(report);
  json.update(to_object(report.figures));
  for (const auto& [key, figures] : report.groups) json[key] = to_object(figures);
  for (const auto& [key, rows] : report.tables) {
    for (const Report::Figures& row : rows) json[key].push_back(to_object(row));
  }
  for (const auto& [key, lines] : report.notes) json[key] = lines;
  for (const auto& [name, value] : report.build) json["build"][name] = value;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool holds_other_than_a_report(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) return false;
  std::ifstream stream(path);
  return !Json::parse(stream, nullptr, false).contains("exit_code");
}

}  // namespace kokkr::io
