// Which records must be solved again. Each has an allowance of its own. But only the sum over a
// contour matters, so what some of a source's energies leave unused goes to its others.
#pragma once

#include <kokkr/green/ladder.hpp>

namespace kokkr::detail {

class Allowance {
 public:
  /// Keeps references to its arguments.
  Allowance(const Precision& precision, const Energies& energies, int sources, Communicator& world)
      : precision_(precision),
        energies_(energies),
        world_(world),
        spent_(sources),
        slack_(sources, 1) {}

  /// Takes this rank's records of the next rung, and returns those that fall short. Collective.
  std::vector<Shortfall> judge(const std::vector<Record>& records);

  /// This rank's others, of all rungs so far.
  const std::vector<Record>& settled() const { return settled_; }

 private:
  bool settles(const Record& record) const;
  void share_out(const std::vector<Record>& records);

  /// For each source: the electrons that its settled records may be wrong by, and then those that
  /// its others are allowed. Collective.
  std::vector<double> charges(const std::vector<Record>& records) const;

  const Precision& precision_;
  const Energies& energies_;
  Communicator& world_;
  std::vector<Record> settled_;
  // For each source.
  std::vector<double> spent_;  // on earlier rungs
  std::vector<double> slack_;  // the factor on its records' allowances, which never falls
};

}  // namespace kokkr::detail
