// A loop's state as plain numbers. One list of its parts serves both ways.
#include <kokkr/base/require.hpp>
#include <kokkr/scf/loop.hpp>

namespace kokkr::detail {
namespace {

/// Of a mixer and its input, which are both constant or both not.
template <class Input, class Memory>
auto all_trials(Input& input, Memory& mixer) {
  std::vector<Input*> trials{&input};
  for (auto& entry : mixer.differences) trials.insert(trials.end(), {&entry.input, &entry.step});
  for (auto& entry : mixer.last) trials.insert(trials.end(), {&entry.input, &entry.step});
  return trials;
}

}  // namespace

template <class Self, class Visit, class Resize>
void ScfLoop::visit_common(Self& loop, const Visit& visit, const Resize& resize) {
  const auto all = [&](auto&... numbers) { (visit(numbers), ...); };
  auto& refinement = loop.refinement_;
  auto& mixer = loop.mixer_;
  all(loop.window_.bottom, loop.contour_.arc, loop.contour_.through, loop.contour_.poles,
      refinement.precision, refinement.accuracy, refinement.refines, mixer.reach, mixer.last_shift,
      loop.last_choices_);
  for (auto& core : loop.window_.cores) all(core[0], core[1], core[2], core[3]);
  for (auto& choice : resize(refinement.choices)) {
    all(choice.direct, choice.cluster_sites, choice.zone_sites);
    for (auto& zone : resize(choice.own.zones)) all(zone);
    for (auto& cluster : resize(choice.own.clusters)) all(cluster);
  }
  for (auto& points : resize(refinement.k_points)) all(points);
  for (auto& step : resize(loop.history_))
    all(step.energy, step.residual, step.fermi, step.moment, step.seconds);
  resize(mixer.differences);
  resize(mixer.last);
  for (auto* trial : all_trials(loop.input_, mixer)) {
    all(trial->fermi);
    for (auto& level : resize(trial->fringe)) all(level);
  }
}

ScfState ScfLoop::state() const {
  ScfState state{{}, cell_.spheres(), own_spheres(), 0, {}};
  visit_common(
      *this, [&](double number) { state.common.push_back(number); },
      [&](const auto& list) -> const auto& {
        state.common.push_back(count(list));
        return list;
      });
  const std::vector<const Trial*> trials = all_trials(input_, mixer_);
  state.tables = count(trials);
  state.table = [trials](int index) {
    std::vector<double> rows;
    for (const std::vector<Radial>& spins : trials[index]->fields) {
      for (const Radial& field : spins) rows.insert(rows.end(), field.begin(), field.end());
    }
    return rows;
  };
  return state;
}

void ScfLoop::restore(const ScfState& state) {
  std::size_t next = 0;
  const auto take = [&] {
    require(next < state.common.size(), "the checkpoint is damaged");
    return state.common[next++];
  };
  visit_common(
      *this, [&](auto& number) { number = static_cast<std::decay_t<decltype(number)>>(take()); },
      [&](auto& list) -> auto& {
        list.resize(static_cast<std::size_t>(take()));
        return list;
      });
  const std::vector<Trial*> trials = all_trials(input_, mixer_);
  require(
      state.spheres == cell_.spheres() && state.tables == count(trials),
      "the checkpoint was made for other spheres than this build finds; remove it to start anew");
  for (int index = 0; index < state.tables; ++index) {
    const std::vector<double> rows = state.table(index);
    const double* values = rows.data();
    trials[index]->fields.assign(cell_.own.size(), {});
    for (std::vector<Radial>& spins : trials[index]->fields) {
      for (; count(spins) < cell_.spins(); values += SphereMesh::points)
        spins.emplace_back(values, values + SphereMesh::points);
    }
  }
  results_.reset();
}

}  // namespace kokkr::detail
