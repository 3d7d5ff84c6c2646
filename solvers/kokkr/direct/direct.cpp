#include <utility>

#include <kokkr/direct/direct.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/parallel/partition.hpp>

namespace kokkr::detail {
namespace {

/// The ranks exchange the t matrices of so many points for each of them at a time.
constexpr int points_at_once = 64;

/// Two meshes must agree to this part of what is allowed. They may agree by chance.
constexpr double mesh_agreement = 0.6;

}  // namespace

/// One spin at one energy.
class DirectSolver::PointSolver {
 public:
  PointSolver(DirectSolver& solver, const Request& request, const Point& point,
              const Scatterers& scatterers, std::function<void()> check)
      : solver_(solver),
        geometry_(solver.geometry_),
        request_(request),
        point_(point),
        scatterers_(scatterers),
        for_each_(solver.setting_.machine->for_each()),
        check_(std::move(check)),
        free_space_(geometry_, point.value, for_each_) {
    if (solver.reference_) {
      barriers_.emplace(*solver.clusters_, first_numbers(solver.clusters_->shapes()),
                        std::vector{point.value}, for_each_);
      screened_ = screened_matrix(geometry_, *solver.reference_, *barriers_, for_each_);
    }
    DenseSolver* device = solver.setting_.machine->dense_solver();
    if (screened_ || device == nullptr || !solver.bloch_.takes(*device, free_space_)) return;
    device_ = device;
    device->set_cell(geometry_.options.lmax, free_space_.as_dense(t_of_all_rows(false), for_each_));
  }

  Records solve() {
    const std::vector<KMesh> meshes =
        meshes_to_try(solver_.base_, point_.energy, point_.value, request_.refinement);
    const bool is_given = geometry_.options.sums_k_points();
    KMesh mesh = meshes[0];
    Records result = on_mesh(mesh, screened_ != nullptr);
    for (int next = 1; next < count(meshes); ++next) {
      Records other = on_mesh(meshes[next], screened_ != nullptr);
      if (!is_given) {
        std::swap(result, other);
        mesh = meshes[next];
      }
      set_differences(result, other, &Record::zone_error);
      const auto agrees = [&](const Record& record) {
        return !(record.zone_error > mesh_agreement * request_.precision.allowed(record));
      };
      if (std::all_of(result.heads.begin(), result.heads.end(), agrees)) break;
    }
    if (screened_ && request_.refinement.refines)
      set_differences(result, on_mesh(mesh, false), &Record::cluster_error);
    return result;
  }

 private:
  const std::vector<Channel>& channels_of(int site) const {
    return scatterers_[geometry_.structure.species[site]];
  }
  double per_trace() const { return 2 / pi / request_.potentials.spins; }

  std::vector<Scalar> t_of_all_rows(bool screened) const {
    std::vector<Scalar> t;
    for (int site = 0; site < geometry_.structure.sites(); ++site) {
      std::vector<Scalar> barrier(geometry_.options.lmax + 1);
      if (screened) {
        const Clusters& clusters = *solver_.clusters_;
        barrier =
            barriers_->t(clusters.barriers(clusters.types()[clusters.of(site).type].shape)[0], 0);
      }
      for (int l = 0; l < count(barrier); ++l)
        t.insert(t.end(), 2 * l + 1, channels_of(site)[l].t - barrier[l]);
    }
    return t;
  }

  Records on_mesh(const KMesh& mesh, bool screened) {
    const std::vector<Scalar> t = t_of_all_rows(screened);
    BlochSolver& bloch = solver_.bloch_;
    const MeshMean mean =
        device_ != nullptr
            ? bloch.mean(*device_, free_space_, t, mesh, for_each_, check_)
            : bloch.mean(screened ? screened_ : std::cref(free_space_), t, mesh, for_each_, check_);
    const RecordLayout layout(geometry_.options);
    const std::size_t size = geometry_.options.block_size();
    const std::size_t others = layout.size - layout.off_diagonal;
    Records records{{}, std::vector<Scalar>(geometry_.sources() * layout.size)};
    for (int source = 0; source < geometry_.sources(); ++source) {
      const int site = geometry_.site_of(source);
      const Scalar* block = &mean.green[source * size * size];
      Scalar* values = &records.values[source * layout.size];
      for (std::size_t index = 0; index < size; ++index)
        values[degree(static_cast<int>(index))] += block[index * (size + 1)];
      std::copy_n(block, layout.off_diagonal - layout.green, values + layout.green);
      std::copy_n(mean.off_diagonal.data() + source * others, others, values + layout.off_diagonal);

      Record& record = records.heads.emplace_back(Record{point_.spin, point_.energy, 0, source});
      record.zone_sites = geometry_.structure.sites();
      record.cluster_sites = screened ? count(solver_.clusters_->of(site).images) : 0;
      record.k_points = size_of(mesh);
      record.residual = record.error_estimate = mean.residual;
      for (int l = 0; l <= geometry_.options.lmax; ++l)
        record.dos -= per_trace() * channels_of(site)[l].integrals.trace(l, values[l]).imag();
    }
    return records;
  }

  /// The real parts count too, and no l makes up for another.
  void set_differences(Records& records, const Records& other, double Record::*error) const {
    const std::size_t size = RecordLayout(geometry_.options).size;
    for (Record& record : records.heads) {
      const std::vector<Channel>& channels = channels_of(geometry_.site_of(record.source));
      for (std::size_t l = 0, at = record.source * size; l < channels.size(); ++l, ++at)
        record.*error += per_trace() * std::abs(channels[l].integrals.weight *
                                                (records.values[at] - other.values[at]));
    }
  }

  DirectSolver& solver_;
  const Geometry& geometry_;
  const Request& request_;
  const Point& point_;
  const Scatterers& scatterers_;
  ForEach for_each_;
  std::function<void()> check_;
  LatticeSum free_space_;
  std::optional<BarrierTable> barriers_;
  BlochMatrix screened_;
  DenseSolver* device_ = nullptr;  // if it has the cell
};

DirectSolver::DirectSolver(const Geometry& base, const Setting& setting, const Division& division,
                           double cache_bytes)
    : base_(base),
      setting_(setting),
      division_(division),
      geometry_(base, base.given, with_choice(base, {true})),
      bloch_(geometry_) {
  if (!base.options.screening.is_given() || base.options.screening.is_off()) return;
  clusters_.emplace(geometry_, 0)
      .add(first_numbers(geometry_.structure.sites()), setting.machine->for_each());
  reference_.emplace(*clusters_, geometry_.options, cache_bytes, setting.machine->dense_solver());
}

// The records of a point are stored together, so it has all or none.
std::vector<Point> DirectSolver::open_points(const Request& request) const {
  const int energies = request.energies.size();
  std::vector<double> done(std::size_t{1} * request.potentials.spins * energies);
  for (const Record& record : request.finished) done.at(record.spin * energies + record.energy) = 1;
  done = setting_.world.reduce(std::move(done), Reduction::greatest);
  std::vector<Point> points;
  for (const int energy : request.chosen) {
    const Scalar value = request.energies.points[energy];
    for (int spin = 0; spin < request.potentials.spins; ++spin) {
      if (done[spin * energies + energy] == 0)
        points.push_back({spin, energy, value, 0, 1,
                          std::pow(iteration_cost(value), geometry_.structure.dimensions())});
    }
  }
  return points;
}

// Each species is solved by the one rank that reports on it.
std::vector<DirectSolver::Scatterers> DirectSolver::scatter_all(
    const Potentials& potentials, const std::vector<Point>& points) const {
  const std::vector<int>& own = division_.reported_species;
  const int lmax = geometry_.options.lmax;
  struct Entry {
    int point, species;
    Scalar t;
    WaveProducts integrals;
  };
  std::vector<Entry> entries(points.size() * own.size() * (lmax + 1));
  setting_.machine->for_each()(count(points) * count(own), [&](int task) {
    const int point = task / count(own);
    const int index = own[task % count(own)];
    const Species& species = potentials.species[index];
    Entry* entry = &entries[task * (lmax + 1UL)];
    for (const Channel& channel : scatter(species.potential(points[point].spin), species.radius,
                                          points[point].value, {lmax, potentials.relativistic}))
      *entry++ = {point, index, channel.t, channel.integrals};
  });
  std::vector<Scatterers> all(points.size(), Scatterers(potentials.species.size()));
  for (const std::vector<Entry>& parcel : setting_.world.all_gather(entries)) {
    for (const Entry& entry : parcel)
      all[entry.point][entry.species].push_back({entry.t, {}, entry.integrals, {}});
  }
  return all;
}

std::vector<double> DirectSolver::spectral_function(const Potentials& potentials,
                                                    const Energies& energies,
                                                    const std::vector<Vector3>& k_points) {
  Communicator& world = setting_.world;
  const ForEach for_each = setting_.machine->for_each();
  const std::size_t size = geometry_.options.block_size();
  const int points = potentials.spins * energies.size();
  std::vector<double> values(points * k_points.size());
  for (int first = 0; first < points; first += world.size()) {
    if (world.any(setting_.stop(0))) return {};
    std::vector<Point> some;
    for (int point = first; point < std::min(points, first + world.size()); ++point)
      some.push_back({point / energies.size(), point % energies.size(),
                      energies.points[point % energies.size()], 0, 1, 1});
    const std::vector<Scatterers> all = scatter_all(potentials, some);
    if (world.rank() >= count(some)) continue;
    const auto channel = [&](int site, std::size_t index) -> const Channel& {
      return all[world.rank()][geometry_.structure.species[site]][degree(static_cast<int>(index))];
    };
    std::vector<Scalar> t(geometry_.structure.sites() * size);
    for (std::size_t row = 0; row < t.size(); ++row)
      t[row] = channel(static_cast<int>(row / size), row % size).t;
    const LatticeSum free_space(geometry_, some[world.rank()].value, for_each);
    for_each(count(k_points), [&](int k) {
      const std::vector<Scalar> diagonal =
          bloch_.diagonal_at(std::cref(free_space), t, k_points[k]);
      for (std::size_t at = 0; at < diagonal.size(); ++at) {
        const WaveProducts& waves =
            channel(geometry_.site_of(static_cast<int>(at / size)), at % size).integrals;
        values[(first + world.rank()) * k_points.size() + k] -=
            2 / pi / potentials.spins * waves.trace(0, diagonal[at]).imag();
      }
    });
  }
  return world.reduce(std::move(values), Reduction::sum);
}

bool DirectSolver::solve(const Request& request) {
  Communicator& world = setting_.world;
  GreenEffort& effort = request.effort;
  const std::vector<Point> open = open_points(request);
  if (reference_) reference_->keep_only(request.energies.points);
  setting_.phases.enter("compute");
  for (int first = 0, size = 0; first < count(open); first += size) {
    size = even_part(count(open) - first, points_at_once * world.size());
    const std::vector<Point> points(open.begin() + first, open.begin() + first + size);
    const std::vector<Scatterers> scatterers = scatter_all(request.potentials, points);
    std::vector<double> costs(size);
    std::transform(points.begin(), points.end(), costs.begin(), std::mem_fn(&Point::cost));
    const std::vector<int> own = deal_by_cost(costs, world.size())[world.rank()];

    const bool finished = run_or_save(world, request.store, [&](Mailbox& mailbox) {
      const auto check = [&] {
        if (setting_.stop(effort.batches) || mailbox.alarmed()) throw Interrupted();
      };
      for (int k = 0; k < count(own); ++k) {
        const Phases::Activity solving(setting_.phases, "solve");
        request.store.add(
            PointSolver(*this, request, points[own[k]], scatterers[own[k]], check).solve());
        ++effort.batches;
        effort.flops += std::exchange(bloch_.flops, 0);
        if (reference_) effort.solved_clusters += std::exchange(reference_->solved_clusters, 0);
        request.progress((first + size * (k + 1.0) / count(own)) / count(open));
      }
    });
    if (!finished) return false;
  }
  return true;
}

}  // namespace kokkr::detail
