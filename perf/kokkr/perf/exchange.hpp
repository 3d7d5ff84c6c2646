// Information exchange functions: what the solver computes and moves, from the sizes of a problem.
#pragma once

#include <kokkr/base/method.hpp>

namespace kokkr::perf {

struct Workload {
  double atoms = 1;
  double nodes = 1;
  double zone = 1000;   ///< N_tr: the sites on which an atom's equation is solved
  double cluster = 13;  ///< N_cl: the blocks in a row of the operator
  int block_size = 16;
  double iterations = 100;
  double points = 1;              ///< energies, times spins
  Method method = Method::tfqmr;  ///< with two applications per iteration; the others have one
};

/// Of one node. All but the first are bytes.
struct Exchange {
  double flops = 0;
  double loads = 0, stores = 0;  ///< from and to the memory of the CPU or GPU that solves
  double transfers = 0;          ///< between host and GPU
  double network = 0;            ///< received in the operator update
};

/// Equations 2 to 4, 6 and 7 of Baumeister et al., Euro-Par 2016: one tfQMR solve for each atom,
/// with no reuse of any block. The loads count A alone.
Exchange paper_exchange(const Workload& workload);

/// kokkr's, for a disordered solid and one rank on each node. `batch` neighbouring atoms are solved
/// together and share the operator, and the vector updates are fused into the products.
Exchange kokkr_exchange(const Workload& workload, double batch = 256);

struct JacobiWorkload {
  double rows = 1, columns = 1;  ///< of the grid; the nodes divide its rows
  double nodes = 1;
  double iterations = 1;
};

/// Of `kokkr poisson`, with one rank on each node. It loads the source and the potential once.
Exchange jacobi_exchange(const JacobiWorkload& workload);

/// As Pleiter's tutorial on performance models counts it: 6 flops, 24 bytes loaded and 8 stored for
/// each point.
Exchange paper_jacobi_exchange(const JacobiWorkload& workload);

}  // namespace kokkr::perf
