
#include <kokkr/iterative/batch_size.hpp>
#include <kokkr/iterative/rounding.hpp>

namespace kokkr::detail {
namespace {

/// Where memory is short, the work vectors get up to this part of it, and the operators the rest.
constexpr double share_of_vectors = 0.7;

/// On the host while a batch is planned.
constexpr double planning_bytes_per_row = 400;

/// Indices of block products are 32 bits wide.
constexpr double max_pairs = 1 << 30;

/// Fewer sources would each pay for an operator of their own.
constexpr double wanted_sources = 8;

/// More would only put off the checkpoints.
constexpr double max_members = 4096;

double block_bytes(const GreenOptions& options) {
  return 1.0 * sizeof(Scalar) * options.block_elements();
}

double zone_rows(const Structure& structure, const GreenOptions& options) {
  if (options.sums_k_points()) return structure.sites() * parities(options);
  const double sites = options.zone_radius ? 1 + 4 * pi / 3 * std::pow(*options.zone_radius, 3) /
                                                     structure.volume_per_site()
                                           : options.zone_sites.value();
  return structure.is_free() ? std::min<double>(sites, structure.sites()) : sites;
}

double cluster_sites(const GreenOptions& options) {
  return options.screening.cluster_sites.value_or(1);
}

double cluster_bytes(const GreenOptions& options) {
  return options.screening.is_off()
             ? 1
             : host_cluster_bytes(options.block_size(), cluster_sites(options));
}

/// Block products for each block of X.
double row_pairs(const Structure& structure, const GreenOptions& options) {
  return options.screening.is_off()
             ? zone_rows(structure, options)
             : std::min(zone_rows(structure, options), cluster_sites(options) * parities(options));
}

double plan_bytes(const Structure& structure, const GreenOptions& options) {
  return zone_rows(structure, options) *
         (planning_bytes_per_row + row_pairs(structure, options) * planning_bytes_per_link);
}

/// A column's results, and for off-diagonal ones the blocks of X and the terms that make them.
double result_bytes(const Structure& structure, const GreenOptions& options) {
  const double terms = options.off_diagonal_sites * cluster_sites(options) * parities(options);
  return (4 + 2 * options.off_diagonal_sites + std::min(terms, zone_rows(structure, options))) *
             block_bytes(options) +
         terms * planning_bytes_per_link;
}

}  // namespace

BatchLimits::BatchLimits(const Structure& structure, const GreenOptions& options,
                         const Resources& machine, double mean_share)
    : zone_(zone_rows(structure, options)),
      pairs_(row_pairs(structure, options)),
      block_bytes_(block_bytes(options)),
      host_bytes_(machine.capacity().memory.host_bytes() / 2) {  // half for plans, half for rows
  const Capacity capacity = machine.capacity();
  const int size = options.block_size();
  const double device = capacity.memory.device_bytes();
  const double on_device =
      zone_ * solver_bytes(machine.stored_bytes(size, size), size, capacity.systems(1) * pairs_);
  const double on_host = plan_bytes(structure, options) + result_bytes(structure, options);
  const int k_points = most_k_points(options, structure.sites());
  require_memory(k_points * on_device, device, "one zone");
  require_memory(k_points * on_host, host_bytes_, "the plan of one zone");
  require_host_memory(cluster_bytes(options), "one screening cluster");

  const double ample = capacity.ample_bytes / (mean_share * on_device);
  const double one_operator = k_points * (zone_ + 1) * pairs_;
  const double in_disorder =  // the operator's bytes, if no two sites are alike
      k_points * std::min<double>(zone_ + 1, structure.sites()) * pairs_ *
      machine.stored_bytes(size, size);
  // Returns whether memory is no constraint worth speaking of.
  const auto divide_among = [&](int lanes) {
    lanes_ = lanes;
    const double copies = capacity.systems(lanes) + lanes * most_rounded_share;
    const double for_vectors = std::min(share_of_vectors * device, device - copies * in_disorder);
    const double in_lane = std::max(1.0, for_vectors / lanes / on_device);
    const double fitting = std::min({in_lane, host_bytes_ / on_host, max_pairs / (zone_ * pairs_)});
    columns_ = std::min(fitting, ample);
    sources_ = static_cast<int>(
        std::clamp<double>(std::min(fitting, std::max(columns_, wanted_sources)) / k_points, 1,
                           count(options.sources)));
    const double vectors = lanes * std::max(columns_, 1.0 * sources_ * k_points) * on_device;

    const double room = (device - vectors) / machine.stored_bytes(size, size);
    can_round_ = may_round(options) && copies * one_operator <= room;
    stored_blocks_ = std::min(room / (can_round_ ? copies : capacity.systems(lanes)), max_pairs);
    return in_lane >= std::max(ample / 2, wanted_sources * k_points) &&
           2 * copies * one_operator <= room;
  };
  if (!capacity.loads_beside || capacity.shared || !divide_among(most_lanes)) divide_among(1);
}

double BatchLimits::members(int sources, double stencils) const {
  const double blocks = std::min(stencils, sources * zone_ * pairs_) + sources * pairs_;
  return std::min({columns_ / sources, stored_blocks_ / blocks, max_members});
}

double BatchLimits::points(double row_blocks) const {
  require_memory(row_blocks * block_bytes_, 2 * host_bytes_, "this rank's part of the operator");
  return host_bytes_ / (row_blocks * block_bytes_);
}

void require_room_for_all_sources(const Structure& structure, const GreenOptions& options) {
  require_host_memory(
      cluster_bytes(options) + count(options.sources) * plan_bytes(structure, options),
      "the system of all these sources");
}

}  // namespace kokkr::detail
