// The time that a rank's portion takes on a machine.
#pragma once

#include <string>
#include <vector>

#include <kokkr/perf/portion.hpp>

namespace kokkr::detail {

/// By the names in the report of `kokkr green`, with "update" and "total".
using PhaseSeconds = std::map<std::string, double>;

PhaseSeconds predict_seconds(const Portion& portion, const MachineModel& machine);

/// One rank's atoms, as a workload of their own.
perf::Workload rank_of(perf::Workload workload, const MachineModel& machine);

/// The paper's model. Its phases follow one another.
PhaseSeconds paper_seconds(const perf::Workload& workload, const MachineModel& machine);

/// Of `kokkr poisson`, from the exchange of a rank. Its halos travel while it sweeps.
PhaseSeconds jacobi_seconds(const perf::Exchange& exchange, double iterations,
                            const MachineModel& machine);

/// Flops per byte, with both A and X loaded for every block product.
inline double paper_intensity(int block_size) { return block_size / 4.0; }

/// The roofline.
double attainable_flops(const Processor& processor, double intensity);
inline double balance(const Processor& processor) {
  return processor.peak_flops / processor.peak_bandwidth;
}

/// In words, each thing that the prediction takes from beyond what was measured.
std::vector<std::string> extrapolations(const Portion& portion, double nodes,
                                        const MachineModel& machine);

}  // namespace kokkr::detail
