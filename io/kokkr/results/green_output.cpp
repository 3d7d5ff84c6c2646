#include <kokkr/results/green_output.hpp>

namespace kokkr::io {
namespace {

using detail::GreenProblem;
using Type = Values::Type;

void declare_contour(const Hdf5Writer& file, const GreenProblem& problem) {
  const std::size_t spins = problem.potentials.spins;
  const std::size_t sources = problem.options.sources.size();
  const std::size_t channels = problem.options.lmax + 1;
  std::vector<double> radii;
  for (const Species& species : problem.potentials.species) {
    const std::vector<double> mesh =
        detail::logarithmic_mesh(innermost_radius * species.radius, species.radius, density_radii);
    radii.insert(radii.end(), mesh.begin(), mesh.end());
  }
  file.list("/weights", problem.energies.weights);
  file.dataset("/fermi_energy", {}, std::vector{problem.energies.fermi});
  file.dataset("/density_radii", {problem.potentials.species.size(), density_radii}, radii);

  file.declare("/density", {spins, sources, density_radii}, Type::real);
  file.declare("/charges", {spins, sources, channels}, Type::real);
  if (spins == 2) file.declare("/moments", {sources, channels}, Type::real);
}

void declare_results(const Hdf5Writer& file, const GreenProblem& problem) {
  const std::size_t spins = problem.potentials.spins;
  const std::size_t energies = problem.energies.points.size();
  const std::size_t sources = problem.options.sources.size();
  const std::size_t size = problem.options.block_size();
  const std::size_t channels = problem.options.lmax + 1;
  write_structure(file, problem.structure,
                  problem.given_cell ? *problem.given_cell : problem.structure, problem.potentials);
  if (problem.fermi_level) file.dataset("/fermi_energy", {}, std::vector{*problem.fermi_level});
  file.dataset("/energies", {energies}, problem.energies.points);
  file.dataset("/sites", {sources}, problem.options.sources);
  file.declare("/zone_sites", {sources}, Type::integer);
  if (problem.options.keep_green)
    file.declare("/green", {spins, energies, sources, size, size}, Type::complex);
  file.declare("/dos", {spins, energies, sources, channels}, Type::real);
  file.declare("/dos_error", {spins, energies, sources}, Type::real);
  file.declare("/residual", {spins, energies, sources}, Type::real);
  file.declare("/error_estimate", {spins, energies, sources}, Type::real);
  file.declare("/applications", {spins, energies, sources}, Type::integer);
  file.declare("/status", {spins, energies, sources}, Type::integer);
  file.explain_outcomes("/status");
  file.declare("/phase_shifts", {spins, energies, problem.potentials.species.size(), channels},
               Type::complex);
  if (const std::size_t neighbours = problem.options.off_diagonal_sites; neighbours > 0) {
    file.declare("/off_diagonal/green", {spins, energies, sources, neighbours, size, size},
                 Type::complex);
    file.declare("/off_diagonal/sites", {sources, neighbours}, Type::integer);
    file.declare("/off_diagonal/translations", {sources, neighbours, 3}, Type::integer);
  }
  if (problem.contour) declare_contour(file, problem);
}

class FileSink final : public detail::GreenSink {
 public:
  FileSink(const SharedFile& file, const GreenProblem& problem) : file_(file), problem_(problem) {}

  void take(const detail::GreenSlab& slab, const SiteResults& sites) override {
    const std::vector<detail::Interval> leading{{slab.spin, slab.spin + 1}, slab.energies};
    const auto write = [&](const char* path, const auto& values) {
      file_.write_scattered(path, leading, sites.sources, sources(), values);
    };
    if (problem_.options.keep_green) write("/green", slab.green);
    if (problem_.options.off_diagonal_sites > 0) write("/off_diagonal/green", slab.off_diagonal);
    write("/dos", slab.dos);
    write("/dos_error", slab.dos_error);
    write("/residual", slab.residual);
    write("/error_estimate", slab.error_estimate);
    write("/applications", slab.applications);
    write("/status", outcome_codes(slab.status));
    file_.write_scattered("/phase_shifts", leading, sites.species,
                          detail::count(problem_.potentials.species), slab.phase_shifts);
  }

  void take(const SiteResults& sites) override {
    const auto write = [&](const char* path, const auto& values,
                           const std::vector<detail::Interval>& leading = {}) {
      file_.write_scattered(path, leading, sites.sources, sources(), values);
    };
    write("/zone_sites", sites.zone_sites);
    if (problem_.options.off_diagonal_sites > 0) {
      std::vector<int> numbers;
      std::vector<int> translations;
      for (const Image& image : sites.neighbours) {
        numbers.push_back(image.site);
        translations.insert(translations.end(), image.translation.begin(), image.translation.end());
      }
      write("/off_diagonal/sites", numbers);
      write("/off_diagonal/translations", translations);
    }
    for (int spin = 0; spin < detail::count(sites.charges); ++spin) {
      write("/charges", sites.charges[spin], {{spin, spin + 1}});
      write("/density", sites.density[spin], {{spin, spin + 1}});
    }
    if (sites.charges.size() == 2) {
      std::vector<double> moments = sites.charges[1];
      std::transform(moments.begin(), moments.end(), sites.charges[0].begin(), moments.begin(),
                     std::minus<>());
      write("/moments", moments);
    }
  }

 private:
  int sources() const { return detail::count(problem_.options.sources); }

  const SharedFile& file_;
  const GreenProblem& problem_;
};

void write_summary(const Hdf5Writer& file, const GreenProblem& problem,
                   const detail::GreenSummary& summary, const Report& report) {
  if (problem.contour) {
    file.dataset("/interstitial_charge", {}, std::vector{summary.interstitial_charge});
    file.dataset("/charge_error", {}, std::vector{summary.charge_error});
  }
  const Shape rows{static_cast<std::size_t>(problem.potentials.spins),
                   problem.energies.points.size()};
  file.dataset("/choices/zone_sites", rows, summary.zone_sites);
  file.dataset("/choices/cluster_sites", rows, summary.cluster_sites);
  file.dataset("/choices/k_points", rows, summary.k_points);
  file.dataset("/error_over_precision", {}, std::vector{summary.excess});
  write_job(file, report.figures, report.seconds);
  if (problem.band_path.empty()) return;
  write_vectors(file, "/k_points", problem.band_path);
  std::vector<const char*> labels(problem.band_labels.size());
  std::transform(problem.band_labels.begin(), problem.band_labels.end(), labels.begin(),
                 [](const std::string& label) { return label.c_str(); });
  file.list("/k_labels", labels);
  file.list("/k_corners", problem.band_corners);
  file.dataset("/spectral_function", {rows[0], rows[1], problem.band_path.size()},
               summary.spectral_function);
}

}  // namespace

void write_structure(const Hdf5Writer& file, const Structure& structure, const Structure& box,
                     const Potentials& potentials) {
  std::vector<const char*> names;
  std::vector<double> radii;
  for (const Species& species : potentials.species) {
    names.push_back(species.name.c_str());
    radii.push_back(species.radius);
  }

  write_vectors(file, "/structure/cell", {box.cell.begin(), box.cell.end()});
  file.dataset("/structure/periodic", {3},
               std::vector<int>(box.periodic.begin(), box.periodic.end()));
  write_vectors(file, "/structure/positions", structure.positions);
  file.list("/structure/species", structure.species);
  file.list("/structure/species_names", names);
  file.list("/structure/species_radii", radii);
}

void write_job(const Hdf5Writer& file, const Report::Figures& figures,
               const Report::Figures& seconds) {
  for (const auto& [name, value] : figures)
    file.dataset("/job/figures/" + name, {}, std::vector{value});
  for (const auto& [name, value] : seconds)
    file.dataset("/job/seconds/" + name, {}, std::vector{value});
}

double green_output_bytes(const GreenProblem& problem) {
  const GreenOptions& options = problem.options;
  const double channels = options.lmax + 1;
  const double blocks = (options.keep_green ? 1 : 0) + options.off_diagonal_sites;
  const double of_source = 16 * blocks * options.block_elements() + 8 * channels + 32;
  const double sources = detail::count(options.sources);
  const double species = detail::count(problem.potentials.species);
  return 1.0 * problem.potentials.spins * problem.energies.size() *
             (sources * of_source + species * 16 * channels) +
         (problem.contour ? 8.0 * density_radii * (problem.potentials.spins * sources + species)
                          : 0);
}

void write_green(detail::Communicator& world, const std::filesystem::path& path,
                 const Provenance& provenance, const GreenProblem& problem, const Report& report,
                 const std::function<detail::GreenSummary(detail::GreenSink&)>& collate) {
  detail::GreenSummary summary;
  write_shared_hdf5(
      world, path, provenance, [&](const Hdf5Writer& file) { declare_results(file, problem); },
      [&](const SharedFile& file) {
        FileSink sink(file, problem);
        summary = collate(sink);
      },
      [&](const Hdf5Writer& file) { write_summary(file, problem, summary, report); });
}

}  // namespace kokkr::io
