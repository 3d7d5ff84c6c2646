// Builds the blocks of a Dyson equation where they are used. A CPU reads the rows in place. A GPU
// that has no room for all their G_ref gets it in parts, and each part adds its terms.
#pragma once

#include <kokkr/block/kernel_lists.hpp>
#include <kokkr/block/storage.hpp>
#include <kokkr/device/resident_rows.hpp>

namespace kokkr::detail {

/// A thread takes a line of A or, after all those, of B.
template <class Real, class Space>
struct AssembleLines {
  DysonBlocks dyson;
  const Stencil* stencils;
  const Batch::Entry* b_entries;
  int stencil_count, a_blocks;
  BlockElements<Real, Space> a, b;
  bool is_first_part = true, is_last_part = true;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int i = static_cast<int>(index % dyson.size);
    const int number = static_cast<int>(index / dyson.size);
    const bool in_a = number < a_blocks;
    const int block = in_a ? number : number - a_blocks;
    const Batch::Entry entry =
        in_a ? Batch::Entry{block / stencil_count, block % stencil_count} : b_entries[block];
    const Stencil stencil = stencils[entry.stencil];
    const BlockElements<Real, Space>& stored = in_a ? a : b;

    DysonBlocks::Value line[max_block_size];
    for (int j = 0; j < dyson.size; ++j) {
      const auto sum = is_first_part ? Kokkos::complex<Real>() : stored.get(block, i, j);
      line[j] = {sum.real(), sum.imag()};
    }
    dyson.add_green(stencil, entry.member, i, line);
    if (is_last_part && in_a) dyson.turn_into_a(stencil, entry.member, i, line);
    if (is_last_part && !in_a) dyson.turn_into_b(stencil, entry.member, i, line);
    for (int j = 0; j < dyson.size; ++j)
      stored.set(block, i, j, {static_cast<Real>(line[j].re), static_cast<Real>(line[j].im)});
  }
};

template <class Real, class Space>
struct AssembleWall {
  DysonBlocks dyson;
  const Batch::WallPart* parts;
  BlockElements<Real, Space> wall;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int i = static_cast<int>(index % dyson.size);
    const DysonBlocks::Value value = dyson.wall(parts[index / dyson.size], i);
    wall.set(index / dyson.size, i, 0, {static_cast<Real>(value.re), static_cast<Real>(value.im)});
  }
};

template <class Real, class Space>
class Assembly {
 public:
  using Elements = BlockElements<Real, Space>;

  /// Keeps references to its arguments.
  Assembly(const Space& space, const Dyson& dyson)
      : space_(space),
        dyson_(dyson),
        readable_(space, "kokkr::assembly::"),
        lists_(dyson.lists),
        view_(dyson.view()) {
    view_.couplings = readable_("couplings", dyson.batch.couplings);
    view_.members = readable_("members", dyson.members);
    if constexpr (!on_host<Space>) send_own_values();
  }

  void build_wall(const Elements& wall) {
    const std::vector<Batch::WallPart>& parts = dyson_.batch.walls;
    Kokkos::parallel_for("kokkr::assemble_wall", lines_of(parts.size()),
                         AssembleWall<Real, Space>{view_, readable_("walls", parts), wall});
    fence(space_);
  }

  void build(const Elements& a, const Elements& b, ResidentRows<Space>& resident,
             const ForEach& for_each) {
    const Batch& batch = dyson_.batch;
    AssembleLines<Real, Space> kernel{view_,
                                      readable_("stencils", batch.stencils),
                                      readable_("b_entries", batch.b_entries),
                                      count(batch.stencils),
                                      batch.members * count(batch.stencils),
                                      a,
                                      b};
    const auto add_part = [&](bool is_first, bool is_last) {
      kernel.is_first_part = is_first;
      kernel.is_last_part = is_last;
      Kokkos::parallel_for("kokkr::assemble", lines_of(kernel.a_blocks + batch.b_entries.size()),
                           kernel);
      fence(space_);
    };
    if (on_host<Space>) return add_part(true, true);

    std::vector<SharedValues> greens(lists_.size());
    for (std::size_t k = 0; k < greens.size(); ++k) greens[k] = row(k).green;
    resident.bring(greens, for_each, [&](bool is_first, bool is_last) {
      for (std::size_t k = 0; k < greens.size(); ++k) lists_[k].green = resident.find(greens[k]);
      upload(space_, lists_.data(), device_lists_);
      add_part(is_first, is_last);
    });
  }

 private:
  Range<Space> lines_of(std::size_t blocks) const {
    return {space_, 0, static_cast<std::ptrdiff_t>(blocks) * view_.size};
  }

  const Row& row(std::size_t index) const {
    return dyson_.rows[index / view_.points][index % view_.points];
  }

  void send_own_values() {
    std::vector<DysonBlocks::Value> all(lists_.size() * row(0).own->size());
    auto next = all.begin();
    for (std::size_t k = 0; k < lists_.size(); ++k) {
      for (const Scalar value : *row(k).own) *next++ = {value.real(), value.imag()};
    }
    const DysonBlocks::Value* sent = readable_("own", all);
    for (std::size_t k = 0; k < lists_.size(); ++k)
      lists_[k].own = {&sent[k * row(0).own->size()].re};
    device_lists_ = array_from(space_, "kokkr::assembly::lists", lists_);
    view_.rows = device_lists_.data();
  }

  const Space& space_;
  const Dyson& dyson_;
  KernelLists<Space> readable_;
  std::vector<DysonBlocks::Lists> lists_;
  DysonBlocks view_;
  Array<DysonBlocks::Lists, Space> device_lists_;
};

}  // namespace kokkr::detail
