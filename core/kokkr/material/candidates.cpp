#include <functional>
#include <optional>

#include <kokkr/material/candidates.hpp>

namespace kokkr::detail {
namespace {

// In the sizes of the holes.
constexpr double same_place = 0.33;
constexpr double room_of_equals = 0.62;
constexpr double widest_group = 0.43;  // from its mean

/// Merits that differ by less than this part are equal.
constexpr double merit_resolution = 6e-3;

Structure appended(Structure structure, const std::vector<Hole>& holes) {
  for (const Hole& hole : holes) structure.positions.push_back(hole.position);
  enclose(structure);
  return structure;
}

std::vector<Hole> holes_of(const std::vector<Candidate>& candidates) {
  std::vector<Hole> holes(candidates.size());
  std::transform(candidates.begin(), candidates.end(), holes.begin(),
                 std::mem_fn(&Candidate::hole));
  return holes;
}

struct Chain {
  Hole mean{{0, 0, 0}, 0, 0};
  bool is_compact = true;
};

/// The holes that steps of up to `reach` times their size join.
std::vector<Chain> chains_of(const Structure& cell, const std::vector<Hole>& holes, double reach) {
  const WithHoles points(cell, holes);
  std::vector<std::optional<Vector3>> reached(holes.size());  // at this image
  std::vector<Chain> chains;
  for (int first = 0; first < count(holes); ++first) {
    if (reached[first]) continue;
    reached[first] = holes[first].position;
    Chain& chain = chains.emplace_back();
    std::vector<Hole> links{holes[first]};
    for (int k = 0; k < count(links); ++k) {
      const Hole link = links[k];
      for (const Neighbour& next : points.search.in_any_order(link.position, reach * link.size)) {
        const Hole& hole = holes[next.image.site];
        const Vector3 place = link.position + next.displacement;
        std::optional<Vector3>& earlier = reached[next.image.site];
        if (!earlier) links.push_back({earlier.emplace(place), hole.size, hole.depth});
        if (length(*earlier - place) > 1e-3) chain.is_compact = false;  // it spans the cell
      }
    }
    Hole& mean = chain.mean;
    const double share = 1.0 / count(links);
    for (const Hole& link : links)
      mean = {mean.position + share * link.position, mean.size + share * link.size,
              mean.depth + share * link.depth};
    for (const Hole& link : links)
      chain.is_compact =
          chain.is_compact && length(link.position - mean.position) < widest_group * mean.size;
  }
  return chains;
}

}  // namespace

WithHoles::WithHoles(Structure sites, const std::vector<Hole>& holes)
    : structure(appended(std::move(sites), holes)), search(structure) {}

std::vector<Hole> merge_coincident(const Structure& cell, const std::vector<Hole>& holes) {
  if (holes.empty()) return {};
  std::vector<Hole> means;
  for (const Chain& chain : chains_of(cell, holes, same_place)) {
    if (chain.is_compact) means.push_back(chain.mean);
  }
  return means;
}

std::vector<Hole> take_best(const Structure& cell, std::vector<Candidate> candidates) {
  std::vector<Hole> taken;
  while (taken.empty() && !candidates.empty()) {
    const WithHoles points(cell, holes_of(candidates));
    std::vector<Hole> best;
    std::vector<Candidate> rest;
    for (const Candidate& candidate : candidates) {
      const auto is_better = [&](const Neighbour& rival) {
        return candidates[rival.image.site].merit > (1 + merit_resolution) * candidate.merit;
      };
      const auto rivals =
          points.search.in_any_order(candidate.hole.position, usual_room * candidate.hole.size);
      std::any_of(rivals.begin(), rivals.end(), is_better) ? rest.push_back(candidate)
                                                           : best.push_back(candidate.hole);
    }
    for (const Chain& chain : chains_of(cell, best, room_of_equals)) {
      if (chain.is_compact) taken.push_back(chain.mean);
    }
    candidates = std::move(rest);
  }
  return taken;
}

std::vector<Hole> take_in_order(const Structure& cell, const std::vector<Candidate>& candidates) {
  if (candidates.empty()) return {};
  const WithHoles points(cell, holes_of(candidates));
  std::vector<bool> is_crowded(candidates.size());
  std::vector<Hole> taken;
  for (int k = 0; k < count(candidates); ++k) {
    if (is_crowded[k]) continue;
    const Hole& hole = taken.emplace_back(candidates[k].hole);
    for (const Neighbour& rival : points.search.in_any_order(hole.position, usual_room * hole.size))
      is_crowded[rival.image.site] = true;
  }
  return taken;
}

}  // namespace kokkr::detail
