#include <kokkr/base/memory.hpp>
#include <kokkr/direct/bloch.hpp>
#include <kokkr/direct/dense_dyson.hpp>

namespace kokkr::detail {
namespace {

/// Of the k-points that one task sums, and of the tasks between two checks.
constexpr double flops_of_a_task = 3e6, flops_between_checks = 3e11;
constexpr int most_tasks = 256;

/// With more, it pays to find their blocks on the diagonal alone.
constexpr std::size_t most_whole_columns = 100;

/// A device gains only where a k-point costs the host this many flops, and this part of the
/// device's own, which knows no mirrors.
constexpr double least_device_flops = 1e8, least_host_share = 0.03;

void add_values(const std::vector<Scalar>& terms, std::vector<Scalar>& sums) {
  std::transform(terms.begin(), terms.end(), sums.begin(), sums.begin(), std::plus<>());
}

/// Adds factor D^T `from`, and uses that D couples no two degrees. All three are by rows.
void add_turned_rows(std::size_t size, double factor, const std::vector<double>& d,
                     const Scalar* from, Scalar* to) {
  for (std::size_t row = 0; row < size; ++row) {
    const std::size_t l = degree(static_cast<int>(row));
    for (std::size_t n = l * l; n < (l + 1) * (l + 1); ++n) {
      const double weight = factor * d[n * size + row];
      for (std::size_t k = 0; k < size; ++k) to[row * size + k] += weight * from[n * size + k];
    }
  }
}

void transpose(std::size_t size, Scalar* block) {
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) std::swap(block[i * size + j], block[j * size + i]);
  }
}

}  // namespace

BlochMatrix screened_matrix(const Geometry& geometry, ReferenceSystem& reference,
                            const BarrierTable& table, const ForEach& for_each) {
  const Clusters& clusters = reference.clusters();
  const std::size_t size = geometry.options.block_size();
  return [&clusters, size, sites = geometry.structure.sites(),
          screened = reference.screen(table, for_each)](const Vector3& k, Scalar* matrix,
                                                        const ForEach& /*for_each*/) {
    const std::size_t order = size * sites;
    for (int centre = 0; centre < sites; ++centre) {
      const Cluster& cluster = clusters.of(centre);
      const Scalar* value = screened[clusters.types()[cluster.type].shape].green->data();
      for (const Image& image : cluster.images) {
        const Scalar half = bloch_phase(k, image.translation) / 2.0;
        for (std::size_t row = image.site * size; row < (image.site + 1) * size; ++row) {
          for (std::size_t column = centre * size; column < (centre + 1) * size;
               ++column, ++value) {
            matrix[column * order + row] += std::conj(half) * *value;
            matrix[row * order + column] += half * *value;
          }
        }
      }
    }
  };
}

BlochSolver::BlochSolver(const Geometry& geometry)
    : geometry_(geometry),
      size_(geometry.options.block_size()),
      mirrors_(geometry),
      column_of_(geometry.structure.sites(), -1) {
  const Structure& structure = geometry.structure;
  rotations_ =
      structure.is_free() ? std::vector{no_rotation(structure)} : find_rotations(structure);
  std::map<std::pair<int, Image>, int> numbers;  // of the pairs
  for (const Rotation& rotation : rotations_) {
    turned_harmonics_.push_back(rotation_of_harmonics(
        geometry.options.lmax, [&](const Vector3& r) { return rotation(structure, r); }));
    add_images(rotation, numbers);
  }
}

void BlochSolver::add_images(const Rotation& rotation,
                             std::map<std::pair<int, Image>, int>& numbers) {
  const Structure& structure = geometry_.structure;
  turned_sources_.emplace_back();
  turned_pairs_.emplace_back();
  for (const int site : geometry_.options.sources) {
    const int centre = rotation.sites[site];
    int& column = column_of_[centre];
    if (column < 0) {
      column = count(columns_);
      columns_.push_back(centre);
    }
    turned_sources_.back().push_back(column);
    for (const Image& neighbour : off_diagonal_neighbours(geometry_, site)) {
      Image image{rotation.sites[neighbour.site], {}};
      const Vector3 cells =
          rotation(structure, structure.position(neighbour) - structure.positions[site]) +
          structure.positions[centre] - structure.positions[image.site];
      for (int axis = 0; axis < 3; ++axis)
        image.translation[axis] =
            static_cast<int>(std::lround(dot(structure.reciprocal(axis), cells)));
      const auto [entry, is_new] = numbers.try_emplace({column, image}, count(pairs_));
      if (is_new) pairs_.push_back(entry->first);
      turned_pairs_.back().push_back(entry->second);
    }
  }
}

const BlochSolver::ReducedMesh& BlochSolver::reduced(const KMesh& mesh) {
  const auto [entry, is_new] = meshes_.try_emplace(mesh);
  if (!is_new) return entry->second;
  std::vector<Rotation> kept;
  for (int k = 0; k < count(rotations_); ++k) {
    if (!keeps_mesh(rotations_[k], mesh)) continue;
    entry->second.rotations.push_back(k);
    kept.push_back(rotations_[k]);
  }
  entry->second.points = irreducible_points(mesh, kept, pairs_.empty());
  return entry->second;
}

bool BlochSolver::embeds() const {
  return pairs_.empty() && !mirrors_.split() && columns_.size() * size_ > most_whole_columns;
}

double BlochSolver::flops_at_one_k() const {
  const auto size = static_cast<double>(size_);
  return embeds() ? OwnBlocks::flops(geometry_.structure.sites() * size, count(columns_) * size)
                  : mirrors_.flops(count(columns_));
}

void BlochSolver::add_point(const BlochMatrix& matrix, const std::vector<Scalar>& t,
                            const KPoint& point, const ForEach& for_each, MeshMean& sum) const {
  const std::size_t order = t.size();
  std::vector<Scalar> g(order * order);
  matrix(point.k, g.data(), for_each);
  const auto add = [&](Scalar weight, const Scalar* from, std::size_t stride, Scalar* block) {
    const Scalar i_weight = imaginary_unit * weight;
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; ++j) {
        // By parts, since GCC 12 would here call its library for each product of two Scalars.
        const Scalar value = from[j * stride + i];
        block[i * size_ + j] += value.real() * weight + value.imag() * i_weight;
      }
    }
  };
  const std::size_t elements = size_ * size_;
  if (embeds()) {
    const OwnBlocks own(size_, g, t, columns_);
    sum.residual = std::max(sum.residual, own.residual);
    for (std::size_t first = 0; first < own.blocks.size(); first += elements)
      add(point.weight, &own.blocks[first], size_, &sum.green[first]);
    return;
  }
  const std::vector<Scalar> x = mirrors_.solve(g, t, columns_);
  sum.residual =
      std::max(sum.residual, dyson_residual(g, t, &g[columns_[0] * size_ * order], x.data()));
  const auto block_at = [&](int site, std::size_t column) {
    return &x[size_ * (column * order + site)];
  };
  for (std::size_t column = 0; column < columns_.size(); ++column)
    add(point.weight, block_at(columns_[column], column), order, &sum.green[column * elements]);
  for (int k = 0; k < count(pairs_); ++k) {
    const auto& [column, atom] = pairs_[k];
    add(point.weight * bloch_phase(point.k, atom.translation), block_at(atom.site, column), order,
        &sum.off_diagonal[k * elements]);
  }
}

std::vector<Scalar> BlochSolver::diagonal_at(const BlochMatrix& matrix,
                                             const std::vector<Scalar>& t, const Vector3& k) const {
  MeshMean blocks = zero();
  add_point(matrix, t, {k}, one_by_one, blocks);
  std::vector<Scalar> diagonal;
  for (const int site : geometry_.options.sources) {
    for (std::size_t index = 0; index < size_; ++index)
      diagonal.push_back(blocks.green[column_of_[site] * size_ * size_ + index * (size_ + 1)]);
  }
  return diagonal;
}

MeshMean BlochSolver::zero() const {
  return {std::vector<Scalar>(columns_.size() * size_ * size_),
          std::vector<Scalar>(pairs_.size() * size_ * size_)};
}

// A block is D^T G D with that of its image.
std::vector<Scalar> BlochSolver::symmetrised(const std::vector<Scalar>& blocks,
                                             const std::vector<std::vector<int>>& images,
                                             const ReducedMesh& mesh) const {
  const std::size_t elements = size_ * size_;
  const double share = 1.0 / count(mesh.rotations);
  std::vector<Scalar> means(images[0].size() * elements);
  std::vector<Scalar> half(elements);
  for (std::size_t wanted = 0; wanted < images[0].size(); ++wanted) {
    Scalar* mean = &means[wanted * elements];
    for (const int rotation : mesh.rotations) {
      const std::vector<double>& d = turned_harmonics_[rotation];
      std::fill(half.begin(), half.end(), 0);
      add_turned_rows(size_, share, d, &blocks[images[rotation][wanted] * elements], half.data());
      transpose(size_, half.data());
      add_turned_rows(size_, 1, d, half.data(), mean);
    }
    transpose(size_, mean);
  }
  return means;
}

// The tasks depend on the problem alone and are added in their order, so threads change no bit.
MeshMean BlochSolver::mean(const BlochMatrix& matrix, const std::vector<Scalar>& t,
                           const KMesh& mesh, const ForEach& for_each,
                           const std::function<void()>& check) {
  const ReducedMesh& reduced_mesh = reduced(mesh);
  const std::vector<KPoint>& points = reduced_mesh.points;
  const double order = count(t);
  const double each = flops_at_one_k();
  const double bytes = 3 * order * order * sizeof(Scalar);
  const double fitting = bytes < 1e7 ? most_tasks : free_host_bytes() / 2 / bytes;
  if (fitting < 1) require_host_memory(bytes, "the matrix of the cell");
  const int run = static_cast<int>(std::max(1.0, flops_of_a_task / std::max(each, 3e4)));
  const int tasks = divide_up(count(points), run);
  const int at_once = even_part(
      tasks, std::min({1.0 * most_tasks, fitting, std::max(16.0, flops_between_checks / each)}));

  MeshMean sum = zero();
  for (int first = 0; first < tasks; first += at_once) {
    check();
    std::vector<MeshMean> parts(std::min(at_once, tasks - first), zero());
    if (points.size() == 1) {
      add_point(matrix, t, points[0], for_each, parts[0]);  // LAPACK brings threads of its own
    } else {
      for_each(count(parts), [&](int task) {
        for (int k = (first + task) * run; k < std::min(count(points), (first + task + 1) * run);
             ++k)
          add_point(matrix, t, points[k], one_by_one, parts[task]);
      });
    }
    for (const MeshMean& part : parts) {
      add_values(part.green, sum.green);
      add_values(part.off_diagonal, sum.off_diagonal);
      sum.residual = std::max(sum.residual, part.residual);
    }
  }
  flops += each * count(points);
  return completed(std::move(sum), reduced_mesh);
}

int BlochSolver::most_systems(const DenseSolver& device, const LatticeSum& sum) const {
  constexpr double spare = 1.1;  // other k may have more
  return device.most_points(geometry_.options.lmax, geometry_.structure.sites(),
                            spare * count(sum.as_dense(Vector3{0, 0, 0}).plane_waves));
}

bool BlochSolver::takes(const DenseSolver& device, const LatticeSum& sum) const {
  const double order = geometry_.structure.sites() * static_cast<double>(size_);
  return pairs_.empty() && sum.suits_device() &&
         flops_at_one_k() >
             std::max(least_device_flops, least_host_share * dyson_flops(order, order / 3)) &&
         most_systems(device, sum) > 0;
}

MeshMean BlochSolver::mean(DenseSolver& device, const LatticeSum& lattice_sum,
                           const std::vector<Scalar>& t, const KMesh& mesh, const ForEach& for_each,
                           const std::function<void()>& check) {
  const ReducedMesh& reduced_mesh = reduced(mesh);
  const std::vector<KPoint>& points = reduced_mesh.points;
  const std::size_t elements = size_ * size_;
  const int most = most_systems(device, lattice_sum);
  MeshMean sum = zero();
  for (int first = 0, size = 0; first < count(points); first += size) {
    check();
    size = even_part(count(points) - first, most);
    std::vector<DensePoint> some(size);
    for_each(size, [&](int k) { some[k] = lattice_sum.as_dense(points[first + k].k); });
    const DenseBlocks found = device.own_blocks(some);
    for (int k = 0; k < size; ++k) {
      if (!found.holds(k)) {
        check();
        add_point(std::cref(lattice_sum), t, points[first + k], for_each, sum);
        continue;
      }
      sum.residual = std::max(sum.residual, found.residuals[k]);
      Scalar* value = sum.green.data();
      for (const int site : columns_) {
        const Scalar* block = &found.values[(k * geometry_.structure.sites() + site) * elements];
        for (std::size_t at = 0; at < elements; ++at)
          *value++ += points[first + k].weight * block[at];
      }
    }
  }
  flops += dyson_flops(count(t), count(t) / 3.0) * count(points);
  return completed(std::move(sum), reduced_mesh);
}

MeshMean BlochSolver::completed(MeshMean sum, const ReducedMesh& mesh) const {
  for (Scalar* block = sum.green.data(); block < sum.green.data() + sum.green.size();
       block += size_ * size_) {
    for (std::size_t i = 0; i < size_; ++i) {  // reversing k transposes a site's own block
      for (std::size_t j = 0; j < i; ++j)
        block[i * size_ + j] = block[j * size_ + i] =
            (block[i * size_ + j] + block[j * size_ + i]) / 2.0;
    }
  }
  sum.green = symmetrised(sum.green, turned_sources_, mesh);
  sum.off_diagonal = symmetrised(sum.off_diagonal, turned_pairs_, mesh);
  return sum;
}

}  // namespace kokkr::detail
