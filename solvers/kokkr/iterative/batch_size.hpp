// How many sources and points are solved together.
#pragma once

#include <kokkr/device/resources.hpp>
#include <kokkr/kkr/points.hpp>

namespace kokkr::detail {

class BatchLimits {
 public:
  /// From counts alone, before any geometry. Throws a ResourceError if one cluster or one zone
  /// would not fit into memory.
  /// The mean zone may be just a share of the options'.
  BatchLimits(const Structure& structure, const GreenOptions& options, const Resources& machine,
              double mean_share = 1);

  int sources() const { return sources_; }

  /// How many batches may be solved at once.
  int lanes() const { return lanes_; }

  /// Of A and B. How many a batch has shows only when it is planned: a crystal has few.
  double stored_blocks() const { return stored_blocks_; }

  /// Whether these options may round on this machine, and have room for a rounded copy of A.
  bool can_round() const { return can_round_; }

  /// How many members fill a batch of these few sources. `stencils` bounds those of a member.
  double members(int sources, double stencils) const;

  /// For how many points the host can hold this many blocks of rows. Throws unless for one.
  double points(double row_blocks) const;

 private:
  double zone_, pairs_, block_bytes_, host_bytes_;
  double columns_ = 0, stored_blocks_ = 0;
  int sources_ = 1, lanes_ = 1;
  bool can_round_ = false;
};

/// Throws a ResourceError unless the host can plan all sources as one batch.
void require_room_for_all_sources(const Structure& structure, const GreenOptions& options);

}  // namespace kokkr::detail
