#include <kokkr/base/hash.hpp>
#include <kokkr/hdf5/checksum.hpp>

namespace kokkr::io {
namespace {

constexpr hsize_t values_at_once = 1 << 20;

/// In slabs of the leading dimensions, and as doubles, so that the byte order does not count.
void add_values(const Handle& data, bool is_complex, detail::Hash& hash) {
  const Handle space(H5Dget_space(data));
  std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  hash.add(std::vector<std::uint64_t>(extents.begin(), extents.end()));
  if (H5Sget_simple_extent_npoints(space) == 0) return;

  std::vector<hsize_t> widest(extents.size());
  hsize_t room = values_at_once;
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    widest[axis] = std::clamp<hsize_t>(room, 1, extents[axis]);
    room /= extents[axis];
  }
  std::vector<hsize_t> first(extents.size());
  std::vector<std::uint64_t> words;
  for (bool more = true; more;) {
    std::vector<hsize_t> slab = widest;
    for (std::size_t axis = 0; axis < slab.size(); ++axis)
      slab[axis] = std::min(slab[axis], extents[axis] - first[axis]);
    if (!slab.empty())
      checked(
          H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, slab.data(), nullptr));
    const Handle memory(H5Screate_simple(static_cast<int>(slab.size()), slab.data(), nullptr));
    words.resize(H5Sget_simple_extent_npoints(memory) * (is_complex ? 2 : 1));
    checked(H5Dread(data, element_type(is_complex ? Values::Type::complex : Values::Type::real),
                    memory, space, H5P_DEFAULT, words.data()));
    hash.add(words);
    more = false;
    for (std::size_t axis = first.size(); axis-- > 0 && !more;) {
      more = (first[axis] += widest[axis]) < extents[axis];
      if (!more) first[axis] = 0;
    }
  }
}

}  // namespace

void visit_datasets(const Handle& file, const std::string& group,
                    const std::function<void(const std::string&)>& visit) {
  std::vector<std::string> names;
  const auto note = [](hid_t /*group*/, const char* name, const H5L_info_t* /*info*/,
                       void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  const Handle opened(H5Gopen2(file, group.c_str(), H5P_DEFAULT));
  checked(H5Lvisit(opened, H5_INDEX_NAME, H5_ITER_INC, note, &names));
  for (const std::string& name : names) {
    if (H5Iget_type(Handle(H5Oopen(opened, name.c_str(), H5P_DEFAULT))) == H5I_DATASET) visit(name);
  }
}

double checksum_of(const Handle& file) {
  detail::Hash hash;
  visit_datasets(file, "/", [&](const std::string& path) {
    const Handle data(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
    const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(data)));
    if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_COMPOUND)
      add_values(data, kind == H5T_COMPOUND, hash.add(path));
  });
  return hash.number();
}

}  // namespace kokkr::io
