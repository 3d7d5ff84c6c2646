// kokkr._core: the driver's commands, for the package around it. kokkr/_core.pyi lists the names.
#include <nanobind/nanobind.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <kokkr/base/require.hpp>
#include <kokkr/hdf5/reader.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/results/plots.hpp>
#include <kokkr/text/units.hpp>
#ifdef KOKKR_WITH_MPI
#include <kokkr/parallel/mpi.hpp>
#endif

#include "arrays.hpp"
#include "commands.hpp"
#include "relay.hpp"

namespace kokkr::python {
namespace {

namespace nb = nanobind;

/// The driver's exit code and message. That may quote a user's bytes, which need not be UTF-8.
using Ending = std::pair<int, nb::bytes>;

nb::bytes as_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

/// From MPI's Fortran handle.
std::shared_ptr<detail::Communicator> communicator(std::optional<int> handle) {
  if (!handle) return std::make_shared<detail::Communicator>();
#ifdef KOKKR_WITH_MPI
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) return ranks_of(MPI_Comm_f2c(*handle));
#endif
  throw ResourceError(
      "this kokkr was built without MPI, or with another than mpi4py's. Install it again with that "
      "MPI, or give each rank a job of its own with comm=MPI.COMM_SELF");
}

template <class Arguments>
Ending call(driver::Exit (*command)(const Arguments&, driver::Run&), const Arguments& arguments,
            Relay& relay, std::optional<int> ranks) {
  driver::Exit exit{};
  std::string message;
  {
    const nb::gil_scoped_release other_threads_run;
    const std::shared_ptr<detail::Communicator> world = communicator(ranks);
    driver::Run run(*world, relay);
    exit = run.attempt([&] { return command(arguments, run); });
    message = world->broadcast(run.report.message);
  }
  return {static_cast<int>(exit), as_bytes(message)};
}

Ending run_job(Relay& relay, const std::string& command, const std::filesystem::path& input,
               std::optional<std::string> text, const std::filesystem::path& output,
               bool is_scratch, bool restart, double wall_time, std::optional<int> ranks) {
  driver::JobArguments job;
  job.input = input;
  job.text = std::move(text);
  job.output = output;
  job.output_is_scratch = is_scratch;
  job.restart = restart;
  job.wall_time = wall_time;
  return command == "scf" ? call(driver::scf, {job, {}}, relay, ranks)
                          : call(driver::green, {job, {}}, relay, ranks);
}

Method method_named(const std::string& wanted) {
  for (const Method method : {Method::automatic, Method::tfqmr, Method::sqmr}) {
    if (wanted == name(method)) return method;
  }
  detail::refuse("method is {:?}; it must be auto, tfqmr or sqmr", wanted);
}

Ending run_solve(Relay& relay, const SystemArrays& arrays, const std::filesystem::path& output,
                 std::optional<int> block_size, const std::string& method,
                 std::optional<double> tolerance, std::optional<int> max_iterations) {
  driver::SolveArguments arguments;
  arguments.assemble = [&] { return assemble(arrays, block_size); };
  arguments.output = output;
  arguments.method = method_named(method);
  arguments.tolerance = tolerance;
  arguments.max_iterations = max_iterations.value_or(arguments.max_iterations);
  return call(driver::solve, arguments, relay, std::nullopt);
}

void add_commands(nb::module_& module) {
  nb::class_<Host>(module, "Host").def("__init__", [](Host* place) {
    Host::current = new (place) Host;
  });
  nb::class_<Relay>(module, "Relay")
      .def("__init__",
           [](Relay* place, std::function<void(nb::bytes, bool)> write, bool is_terminal) {
             new (place) Relay(
                 [write = std::move(write)](const std::string& text, bool is_result) {
                   const nb::gil_scoped_acquire lock;
                   write(as_bytes(text), is_result);
                 },
                 is_terminal);
           })
      .def("stop", &Relay::stop);
  nb::class_<SystemArrays>(module, "System")
      .def(nb::init<std::variant<Entries, Blocks>, Entries, std::optional<Pattern>,
                    std::optional<Entries>>());
  module.def("run_job", run_job);
  module.def("run_solve", run_solve);
}

void add_files(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  module.def(
      "require_intact",
      [](const std::filesystem::path& path) { io::Hdf5Reader(path).require_intact(); }, unlocked);
  module.def(
      "plots_of",
      [](const std::filesystem::path& path) { return io::to_json(io::plots_of_output(path)); },
      unlocked);
  module.def("write_file", [](const std::filesystem::path& path, const nb::bytes& image) {
    io::check_outputs({path}, {});
    io::write_text(path, {image.c_str(), image.size()});
  });
  module.def("keys_of", [](const std::string& command) {
    return command == "scf" ? io::scf_keys() : io::green_keys();
  });
}

}  // namespace
}  // namespace kokkr::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace kokkr;
  const nanobind::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nanobind::exception<ResourceError> resource_error(module, "ResourceError",
                                                          PyExc_RuntimeError);
  python::add_commands(module);
  python::add_files(module);
  module.def("is_one_of_several_ranks", [] { return detail::sign_of_other_ranks().has_value(); });
  module.attr("version") = detail::version();
  module.attr("plotted_precision") = driver::plotted_precision;
  module.attr("rydberg") = 1 / io::electronvolt;
  module.attr("bohr") = 1 / io::angstrom;
}
