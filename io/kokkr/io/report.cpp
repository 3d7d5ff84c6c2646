#include <cmath>
#include <cstdint>

#include <nlohmann/json.hpp>

#include <kokkr/io/report.hpp>

namespace kokkr::io {

std::string to_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json json{
      {"command", report.command}, {"status", report.status}, {"exit_code", report.exit_code}};
  if (!report.message.empty()) json["message"] = report.message;
  json["seconds"] = report.seconds;
  for (const auto& [name, value] : report.figures) {
    const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
    json[name] = whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }
  for (const auto& [name, value] : report.build) json["build"][name] = value;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace kokkr::io
