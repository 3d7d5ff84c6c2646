#include <kokkr/input/commands.hpp>
#include <kokkr/input/input.hpp>

namespace kokkr::io {
namespace {

using detail::Calibration;
using detail::Processor;
using detail::Span;

constexpr int machine_format = 1;
constexpr double most = 1e30;

constexpr std::pair<const char*, const char*> amounts_of_phase[] = {
    {"setup", "calls atoms sites links"},
    {"operator", "calls flops bytes links"},
    {"plan", "calls sites links blocks"},
    {"load", "calls bytes links products blocks"},
    {"solve", "calls flops bytes far_bytes blocks sources"},
    {"output", "calls sources"}};

std::vector<std::string> machine_keys() {
  const std::string rates = "peak_flops peak_bandwidth solver_flops bandwidth memory";
  std::vector<std::pair<std::string, std::string>> tables{
      {"", "format_version name ranks_per_node threads"},
      {"cpu.", rates},
      {"gpu.", rates + " link_bandwidth"},
      {"network.", "latency bandwidth"},
      {"fit.",
       "block tile padding zone cluster applications solves nodes start_seconds idle_bytes "
       "idle_gpu_bytes"}};
  for (const auto& [phase, amounts] : amounts_of_phase)
    tables.emplace_back(fmt::format("fit.{}.", phase), fmt::format("error {}", amounts));
  return keys_of(tables);
}

double within(const Input& value, double least) {
  return value.number(Quantity::pure, least, most);
}

// The least values catch a figure in GFlop/s or GB.
Processor read_processor(const Input& table) {
  const auto rate = [&](const char* key, const char* otherwise) {
    return within(table[key] ? table[key] : table[otherwise], 1e6);
  };
  return {within(table["peak_flops"], 1e6), within(table["peak_bandwidth"], 1e6),
          rate("solver_flops", "peak_flops"), rate("bandwidth", "peak_bandwidth"),
          within(table["memory"], 1e6)};
}

Calibration read_fit(const Input& table) {
  const auto span = [&](const char* key) {
    const std::vector<Input> ends = table[key].list(2, 2);
    return Span{within(ends[0], 0), within(ends[1], 0)};
  };
  Calibration fit{table["block"].integer(1, 64),
                  table["tile"].text(),
                  within(table["padding"], 1),
                  span("zone"),
                  span("cluster"),
                  span("applications"),
                  span("solves"),
                  table["nodes"].integer(1, 1000000),
                  within(table["start_seconds"], 0),
                  within(table["idle_bytes"], 0),
                  within(table["idle_gpu_bytes"], 0),
                  {}};
  for (const auto& [phase, amounts] : amounts_of_phase) {
    detail::PhaseModel& model = fit.phases[phase];
    model.error = within(table[phase]["error"], 0);
    for (const std::string& amount : words_in(amounts)) {
      if (const Input rate = table[phase][amount]) model.rates[amount] = within(rate, 1e-9);
    }
  }
  return fit;
}

/// As a TOML string.
std::string in_quotes(std::string_view text) {
  std::string toml;
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\' && c != 127;
    toml += plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  return '"' + toml + '"';
}

std::string processor_table(const char* name, const Processor& p) {
  return fmt::format(
      "\n[{}]\npeak_flops = {:.4e}\npeak_bandwidth = {:.4e}\nsolver_flops = {:.4e}\n"
      "bandwidth = {:.4e}\nmemory = {:.4e}\n",
      name, p.peak_flops, p.peak_bandwidth, p.solver_flops, p.bandwidth, p.memory);
}

std::string fit_tables(const Calibration& fit) {
  std::string toml = fmt::format("\n[fit]\nblock = {}\ntile = {}\npadding = {:.6g}\n",
                                 fit.block_size, in_quotes(fit.tile), fit.padding);
  for (const auto& [name, span] : {std::pair("zone", fit.zone),
                                   {"cluster", fit.cluster},
                                   {"applications", fit.applications},
                                   {"solves", fit.sources}})
    toml += fmt::format("{} = [{:g}, {:g}]\n", name, span.least, span.most);
  toml += fmt::format(
      "nodes = {}\nstart_seconds = {:.4e}\nidle_bytes = {:.4e}\nidle_gpu_bytes = {:.4e}\n"
      "\n# For each phase, its cross-validated error, and how much of each kind it does in a "
      "second.\n",
      fit.nodes, fit.start_seconds, fit.idle_bytes, fit.idle_gpu_bytes);
  for (const auto& [phase, model] : fit.phases) {
    toml += fmt::format("\n[fit.{}]\nerror = {:.4f}\n", phase, model.error);
    for (const auto& [amount, rate] : model.rates)
      toml += fmt::format("{} = {:.5e}\n", amount, rate);
  }
  return toml;
}

}  // namespace

detail::MachineModel parse_machine(const TextFile& file) {
  const Input input = Input::parse(file, machine_keys());
  if (const Input version = input["format_version"]; version && within(version, 1) > machine_format)
    version.fail("is that of a later kokkr");
  detail::MachineModel machine;
  machine.name = input["name"] ? input["name"].text() : file.name;
  input["ranks_per_node"].read(machine.ranks_per_node, 1, 1000);
  input["threads"].read(machine.threads, 1, 100000);
  machine.cpu = read_processor(input["cpu"]);
  if (const Input table = input["gpu"]) {
    machine.gpu = read_processor(table);
    machine.link_bandwidth = within(table["link_bandwidth"], 1e6);
  }
  if (const Input table = input["network"])
    machine.network = {within(table["latency"], 0), within(table["bandwidth"], 1e4)};
  if (const Input table = input["fit"]) machine.fit = read_fit(table);
  return machine;
}

std::string to_toml(const detail::MachineModel& machine) {
  std::string toml = fmt::format(
      "# For kokkr model predict. All figures are those of one rank, in bytes, flops and seconds.\n"
      "format_version = {}\nname = {}\nranks_per_node = {}\nthreads = {}\n",
      machine_format, in_quotes(machine.name), machine.ranks_per_node, machine.threads);
  toml += processor_table("cpu", machine.cpu);
  if (machine.gpu) {
    toml += processor_table("gpu", *machine.gpu) +
            fmt::format("link_bandwidth = {:.4e}\n", machine.link_bandwidth);
  }
  if (machine.network) {
    toml += fmt::format("\n[network]\nlatency = {:.4e}\nbandwidth = {:.4e}\n",
                        machine.network->latency, machine.network->bandwidth);
  }
  return machine.fit ? toml + fit_tables(*machine.fit) : toml;
}

}  // namespace kokkr::io
