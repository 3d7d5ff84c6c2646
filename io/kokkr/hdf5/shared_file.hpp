// One HDF5 file that all ranks fill. With a parallel HDF5 each writes its own part. With a serial
// one they hand their parts to the root, a few at a time.
#pragma once

#include <kokkr/hdf5/writer.hpp>
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::io {

class SharedFile {
 public:
  /// `file` is null on a rank that leaves the writing to the root.
  SharedFile(detail::Communicator& world, const Handle* file, bool parallel)
      : world_(world), file_(file), parallel_(parallel) {}

  /// A box of a declared dataset, which may be empty. It has `extents` from `first` in the leading
  /// dimensions, and all of the others. Collective.
  void write(const std::string& path, const Shape& first, const Shape& extents,
             const Values& values) const;

  /// A box, where each rank has some of the `all` indices of the dimension after the `leading`
  /// ones. They first go to ranks that each have a range, since scattered writes are slow.
  template <class T>
  void write_scattered(const std::string& path, const std::vector<detail::Interval>& leading,
                       const std::vector<int>& indices, int all,
                       const std::vector<T>& values) const {
    Shape first;
    Shape extents;
    std::size_t planes = 1;
    for (const detail::Interval& range : leading) {
      first.push_back(range.first);
      planes *= extents.emplace_back(range.size());
    }
    const int each = detail::divide_up(all, world_.size());
    first.push_back(std::min(all, world_.rank() * each));
    extents.push_back(std::min<std::size_t>(each, all - first.back()));
    if (world_.size() == 1) return write(path, first, extents, values);

    detail::Parcels<int> places(world_.size());
    detail::Parcels<T> rows(world_.size());
    for (std::size_t k = 0; k < planes * indices.size(); ++k) {
      const std::size_t width = values.size() / (planes * indices.size());
      const int index = indices[k % indices.size()];
      places[index / each].push_back(index % each);
      rows[index / each].insert(rows[index / each].end(), &values[k * width],
                                &values[k * width] + width);
    }
    places = world_.all_to_all(std::move(places));
    rows = world_.all_to_all(std::move(rows));

    std::vector<T> box;
    for (int rank = 0; rank < world_.size(); ++rank) {
      for (std::size_t k = 0; k < places[rank].size(); ++k) {
        const std::size_t width = rows[rank].size() / places[rank].size();
        const std::size_t plane = k / (places[rank].size() / planes);
        box.resize(planes * extents.back() * width);
        std::copy_n(&rows[rank][k * width], width,
                    &box[(plane * extents.back() + places[rank][k]) * width]);
      }
    }
    write(path, first, extents, box);
  }

 private:
  detail::Communicator& world_;
  const Handle* file_;
  bool parallel_;
};

/// The root calls `declare` to lay the file out, then all call `fill`, and then the root calls
/// `finish`. Collective.
void write_shared_hdf5(
    detail::Communicator& world, const std::filesystem::path& path, const Provenance& provenance,
    const std::function<void(const Hdf5Writer&)>& declare,
    const std::function<void(const SharedFile&)>& fill,
    const std::function<void(const Hdf5Writer&)>& finish = [](const Hdf5Writer& /*file*/) {});

}  // namespace kokkr::io
