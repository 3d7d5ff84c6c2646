// The part of a run of `kokkr green` that falls to one rank, in numbers. All costs follow from it.
#pragma once

#include <cmath>
#include <vector>

#include <kokkr/cost/machine_model.hpp>
#include <kokkr/perf/exchange.hpp>

namespace kokkr::detail {

inline double block_bytes(int size) { return 16.0 * size * size; }
inline double product_flops(int size) { return 8.0 * size * size * size; }

/// A mean number of sources, and the most points.
struct BatchShape {
  double sources, points;
};

/// Of the operator, at one point.
struct RowCounts {
  double sites;            // in any of the rank's zones
  double shapes;           // the distinct clusters among those
  double solved;           // the distinct clusters that the rank solves itself
  double received_blocks;  // from other ranks
  double held_blocks;      // at most, at any time
  double neighbours;       // the ranks that send to it
  /// For each round, the part of all rows that it is the first to need.
  std::vector<double> fresh;
};

struct Portion {
  int block_size;
  Method method;
  bool screened = true;  // or else there are no clusters to solve
  bool fitted = false;   // their barriers
  bool rounds = false;   // its recurrences run in single precision
  bool thins = false;    // and leave out the faint blocks
  double atoms;          // of the whole structure
  double sources, points;
  double k_points = 1;  // of a point
  double applications;  // of a solve
  double result_bytes;  // of a source at a point

  // Of one source:
  double zone, cluster, products;

  BatchShape batch;
  int lanes = 1;                // the batches that are solved at once
  double links, stored_blocks;  // of a batch's A, and the distinct ones among them
  RowCounts rows;

  double solves() const { return sources * points * k_points; }
  double passes() const { return std::ceil(points / batch.points); }
  double batches() const { return std::round(sources / batch.sources) * passes(); }
};

/// Without any geometry: for compact regions of a solid in which no two sites are alike. The
/// workload's nodes are the ranks that share its atoms, and `batch` is an upper limit.
Portion estimate_portion(const perf::Workload& workload, BatchShape batch);

perf::Exchange exchange_of(const Portion& portion, bool on_gpu);

/// What the time of each phase depends on.
std::map<std::string, Amounts> amounts_of(const Portion& portion, bool on_gpu);

}  // namespace kokkr::detail
