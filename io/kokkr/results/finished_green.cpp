// An output of `kokkr green`, read back for its table, plot and report.
#include <kokkr/hdf5/reader.hpp>
#include <kokkr/results/green_output.hpp>

namespace kokkr::io {
namespace {

using detail::GreenSummary;

/// Sums over the sources as the solver's collation does.
class SummaryReader {
 public:
  explicit SummaryReader(const Hdf5Reader& file) : file_(file) {
    const std::vector<std::string> names = file.texts("/structure/species_names");
    const std::vector<int> species = file.indices("/structure/species");
    for (const int site : file.indices("/sites")) names_.push_back(names.at(species.at(site)));
  }

  GreenSummary read() const {
    std::map<std::string, GreenSummary::Sum> sums;
    for (const std::string& name : names_) ++sums[name].sources;
    sum_by_name("/dos", &GreenSummary::Sum::dos, sums);
    if (has("charges")) sum_by_name("/charges", &GreenSummary::Sum::charges, sums);

    GreenSummary summary;
    summary.electrons = summary.interstitial_charge = scalar("interstitial_charge");
    for (auto& [name, sum] : sums) {
      sum.name = name;
      summary.electrons =
          std::accumulate(sum.charges.begin(), sum.charges.end(), summary.electrons);
      summary.species.push_back(std::move(sum));
    }
    summary.charge_error = scalar("charge_error");
    summary.excess = scalar("error_over_precision");
    summary.residual = worst("/residual");
    summary.applications = worst("/applications");
    const std::size_t rows = summary.residual.size();
    summary.dos_error = has("dos_error") ? worst("/dos_error") : std::vector<double>(rows, NAN);
    for (const double code : worst("/status")) summary.status.push_back(static_cast<Outcome>(code));
    const std::vector<double> applications = file_.unchecked<double>("/applications");
    summary.blocks = static_cast<double>(applications.size());
    summary.all_applications = std::accumulate(applications.begin(), applications.end(), 0.0);
    const auto chosen = [&](const std::string& name, double otherwise) {
      return has("choices") ? file_.unchecked<double>("/choices/" + name)
                            : std::vector(rows, otherwise);
    };
    summary.zone_sites = chosen("zone_sites", worst("/zone_sites").at(0));
    summary.cluster_sites = chosen("cluster_sites", 0);
    summary.k_points = chosen("k_points", 0);
    if (has("spectral_function"))
      summary.spectral_function = file_.unchecked<double>("/spectral_function");
    return summary;
  }

  bool has(const char* name) const { return file_.find("/", name).has_value(); }
  double scalar(const char* name) const {
    return has(name) ? file_.unchecked<double>(name).at(0) : 0;
  }

 private:
  /// Of a dataset whose last indices are the source and l.
  void sum_by_name(const char* path, std::vector<double> GreenSummary::Sum::*member,
                   std::map<std::string, GreenSummary::Sum>& sums) const {
    const std::vector<double> values = file_.unchecked<double>(path);
    const std::size_t channels = file_.shape(path).back();
    const std::size_t rows = values.size() / channels / names_.size();
    for (std::size_t source = 0; source < names_.size(); ++source) {
      std::vector<double>& sum = sums[names_[source]].*member;
      sum.resize(rows * channels);
      for (std::size_t k = 0; k < sum.size(); ++k)
        sum[k] += values[(k / channels * names_.size() + source) * channels + k % channels];
    }
  }

  /// Over the sources, which are the last index.
  std::vector<double> worst(const char* path) const {
    const std::vector<double> values = file_.unchecked<double>(path);
    std::vector<double> largest(values.size() / names_.size());
    for (std::size_t k = 0; k < values.size(); ++k)
      largest.at(k / names_.size()) = std::max(largest.at(k / names_.size()), values[k]);
    return largest;
  }

  const Hdf5Reader& file_;
  std::vector<std::string> names_;  // of each source's species
};

}  // namespace

GreenSummary read_green_summary(const Hdf5Reader& file) { return SummaryReader(file).read(); }

Energies read_green_energies(const Hdf5Reader& file) {
  if (!file.find("/", "weights")) return {file.values("/energies")};
  return {file.values("/energies"), file.values("/weights"),
          file.unchecked<double>("/fermi_energy").at(0)};
}

std::optional<FinishedGreen> read_finished_green(const std::filesystem::path& path,
                                                 double fingerprint) try {
  const Hdf5Reader file(path);
  if (file.number_attribute("fingerprint") != fingerprint || !file.matches_checksum())
    return std::nullopt;
  for (const int code : file.unchecked<int>("/status")) {
    if (code != static_cast<int>(Outcome::converged)) return std::nullopt;
  }
  const SummaryReader reader(file);
  FinishedGreen finished{read_green_energies(file), reader.read(), reader.has("dos_error"), {}, {}};
  if (reader.has("job")) {
    finished.figures = file.scalars("/job/figures");
    finished.seconds = file.scalars("/job/seconds");
  }
  return finished;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace kokkr::io
