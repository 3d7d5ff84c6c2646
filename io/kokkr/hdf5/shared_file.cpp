
#include <kokkr/hdf5/handle.hpp>
#include <kokkr/hdf5/shared_file.hpp>
#include <kokkr/text/output_file.hpp>

namespace kokkr::io {
namespace {

/// Whose parts the root holds at one time.
constexpr int ranks_at_once = 8;

/// `box` is the first indices, and then the extents.
void write_box(const Handle& file, const std::string& path, const Shape& box,
               const Values& values) {
  if (values.size == 0) return;
  Handle data(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
  const Handle space(H5Dget_space(data));
  std::vector<hsize_t> first(checked(H5Sget_simple_extent_ndims(space)));
  std::vector<hsize_t> extents = first;
  checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  const auto middle = box.begin() + detail::count(box) / 2;
  std::copy(box.begin(), middle, first.begin());
  std::copy(middle, box.end(), extents.begin());
  checked(
      H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, extents.data(), nullptr));
  // HDF5 would not notice too few values, and it is slower for a source of another shape.
  if (checked(H5Sget_select_npoints(space)) != static_cast<hssize_t>(values.size))
    throw std::logic_error("the values for " + path + " do not fill their box");
  const Handle source(H5Screate_simple(detail::count(extents), extents.data(), nullptr));
  checked(H5Dwrite(data, element_type(values.type), source, space, H5P_DEFAULT, values.data));
  data.close();
}

/// False if the root must write alone.
bool let_all_ranks_write([[maybe_unused]] const detail::Communicator& world,
                         [[maybe_unused]] const Handle& access) {
#ifdef H5_HAVE_PARALLEL
  return world.size() > 1 && checked(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL)) >= 0;
#else
  return false;
#endif
}

}  // namespace

void SharedFile::write(const std::string& path, const Shape& first, const Shape& extents,
                       const Values& values) const {
  Shape box = first;
  box.insert(box.end(), extents.begin(), extents.end());
  if (file_ != nullptr) write_box(*file_, path, box, values);
  const auto* bytes = static_cast<const char*>(values.data);
  for (int wave = 1; wave < world_.size() && !parallel_; wave += ranks_at_once) {
    detail::Parcels<std::size_t> boxes(world_.size());
    detail::Parcels<char> parts(world_.size());
    if (world_.rank() >= wave && world_.rank() < wave + ranks_at_once) {
      boxes[0] = box;
      parts[0].assign(bytes, bytes + values.size * H5Tget_size(element_type(values.type)));
    }
    boxes = world_.all_to_all(std::move(boxes));
    parts = world_.all_to_all(std::move(parts));
    for (int rank = 0; rank < world_.size() && file_ != nullptr; ++rank) {
      Values part = values;
      part.data = parts[rank].data();
      part.size = parts[rank].size() / H5Tget_size(element_type(values.type));
      write_box(*file_, path, boxes[rank], part);
    }
  }
}

void write_shared_hdf5(detail::Communicator& world, const std::filesystem::path& path,
                       const Provenance& provenance,
                       const std::function<void(const Hdf5Writer&)>& declare,
                       const std::function<void(const SharedFile&)>& fill,
                       const std::function<void(const Hdf5Writer&)>& finish) {
  const Handle access = file_access();
  const bool parallel = let_all_ranks_write(world, access);
  const auto write = [&](const std::filesystem::path& temporary) {
    std::optional<Handle> file;
    if (world.is_root()) file.emplace(create_hdf5(temporary, provenance, declare));
    if (parallel) {
      if (file) file->close();
      file.emplace(H5Fopen(world.broadcast(temporary).c_str(), H5F_ACC_RDWR, access));
    }
    world.together([&] { fill(SharedFile(world, file ? &*file : nullptr, parallel)); });
    world.together([&] {
      if (file) file->close();
    });
    world.together([&] {
      if (!world.is_root()) return;
      Handle whole(H5Fopen(temporary.c_str(), H5F_ACC_RDWR, file_access()));
      finish(Hdf5Writer(whole));
      Hdf5Writer(whole).seal();
      whole.close();
    });
  };
  world.is_root() ? write_whole(path, write) : write({});
}

}  // namespace kokkr::io
