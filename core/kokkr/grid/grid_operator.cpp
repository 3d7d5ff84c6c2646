#include <kokkr/grid/cube_stencil.hpp>
#include <kokkr/grid/grid_operator.hpp>
#include <kokkr/grid/point_stencil.hpp>
#include <kokkr/grid/separable_part.hpp>
#include <kokkr/grid/slabs.hpp>

namespace kokkr::detail {
namespace {

class LocalPart {
 public:
  LocalPart(const HamiltonianProblem& problem, const Domain& domain, const Laplacian& laplacian,
            const StencilPlan& plan, const StateLayout& layout, const StateSetting& setting)
      : halo_(HaloPlan(plan.ghosts, setting.world), layout, 1, setting.world,
              setting.gpu_aware_mpi),
        cubes_(array_from(space_, "kokkr::stencil::centres", plan.cubes)),
        interior_(array_from(space_, "kokkr::stencil::centres", plan.interior)),
        boundary_(array_from(space_, "kokkr::stencil::centres", plan.boundary)),
        offsets_(array_from(space_, "kokkr::stencil::offsets", plan.offsets)),
        outgrows_caches_(layout.bytes() > cache_bytes()) {
    std::vector<double> diagonal;
    for (const int index : domain.points())
      diagonal.push_back(laplacian.centre + problem.potential.values[index]);
    diagonal_ = array_from(space_, "kokkr::stencil::diagonal", diagonal);
    data_.offsets = offsets_.data();
    data_.diagonal = diagonal_.data();
    data_.points = layout.points;
    data_.lanes = layout.lanes();
    data_.lane_bits = std::ilogb(data_.lanes);
    data_.reach = laplacian.reach;
    for (const Laplacian::Pair& pair : laplacian.pairs) data_.weights[data_.pairs++] = pair.weight;
  }

  void apply(const double* x, double* y) {
    data_.x = x;
    data_.y = y;
    data_.streams = outgrows_caches_ && reinterpret_cast<std::uintptr_t>(y) % 64 == 0;
    halo_.start(x);
    sweep(cubes_, [&](auto span) { launch_cubes<span()>(data_); });
    sweep(interior_, [&](auto span) {
      PointStencil<span(), false>::launch("kokkr::stencil::interior", data_);
    });
    data_.ghosts = halo_.finish();
    sweep(boundary_, [&](auto span) {
      PointStencil<span(), true>::launch("kokkr::stencil::boundary", data_);
    });
  }

 private:
  /// Of a result that may still be in the caches afterwards.
  static double cache_bytes() { return on_host<StateExecution> ? 8e6 * host_threads() : 16e6; }

  template <class Launch>
  void sweep(const Array<Centre, StateExecution>& centres, const Launch& launch) {
    data_.centres = centres.data();
    data_.centre_count = count(centres);
    with_span<(on_host<StateExecution> ? 2 * widest_batch : 2)>(data_.lanes, launch);
  }

  StateExecution space_;
  Halo halo_;
  Array<Centre, StateExecution> cubes_, interior_, boundary_;
  Array<int, StateExecution> offsets_;
  bool outgrows_caches_;
  DeviceValues diagonal_;
  StencilData data_{};
};

}  // namespace

StateOperator grid_operator(const HamiltonianProblem& problem, const Domain& domain,
                            const Vector3& k, const StateLayout& layout,
                            const StateSetting& setting) {
  const int rank = setting.world.rank();
  const Laplacian laplacian(domain.box(), problem.order);
  StencilPlan plan = plan_stencil(domain, laplacian, k, rank, cube_edge);
  if (!on_host<StateExecution>) order_in_slabs(plan.cubes, domain, layout.lanes());
  const auto local = std::make_shared<LocalPart>(problem, domain, laplacian, plan, layout, setting);
  const auto own_number = [&](const Index3& at) {
    return domain.box().holds(at) && domain.owner(at) == rank ? domain.number(at) : -1;
  };
  const auto separable = std::make_shared<SeparablePart>(Projectors(problem, k, {own_number, true}),
                                                         layout, setting.world);
  setting.world.together([] {});  // no rank may fail while others wait for its halo
  return [local, separable](const double* x, double* y) {
    local->apply(x, y);
    separable->add(x, y);
  };
}

}  // namespace kokkr::detail
