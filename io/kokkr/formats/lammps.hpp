// What LAMMPS' data files and dumps share.
#pragma once

#include <algorithm>

#include <kokkr/formats/structure_file.hpp>

namespace kokkr::io {

using Words = std::vector<std::string>;

inline constexpr int max_type = 1000000;

/// The atoms are in no order, and are numbered by their ids.
class LammpsAtoms {
 public:
  void add(double id, std::string_view name, const Vector3& position) {
    rows_.push_back({id, names_.species(name), position});
  }

  /// With lengths in `unit`.
  NamedStructure sorted(Structure box, double unit, const Scanner& end) {
    const auto before = [](const Row& a, const Row& b) { return a.id < b.id; };
    std::stable_sort(rows_.begin(), rows_.end(), before);
    NamedStructure atoms;
    for (Vector3& vector : box.cell) vector = unit * vector;
    atoms.structure = std::move(box);
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (k > 0 && rows_[k].id > 0 && !before(rows_[k - 1], rows_[k]))
        end.fail("two atoms above this line have the id {}", rows_[k].id);
      atoms.add(names_.names[rows_[k].species], unit * rows_[k].position);
    }
    return atoms;
  }

 private:
  struct Row {
    double id;
    int species;
    Vector3 position;
  };

  std::vector<Row> rows_;
  NamedStructure names_;
};

/// In Bohr.
inline double length_unit(std::string_view units, const Scanner& line) {
  if (units == "metal" || units == "real") return angstrom;
  if (units == "electron") return 1;
  if (units == "nano") return 10 * angstrom;
  line.fail("the units are {}; kokkr reads metal, real, electron and nano", excerpt(units));
}

}  // namespace kokkr::io
