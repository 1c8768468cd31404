#pragma once

#include <array>
#include <memory>

#include "simulator/memory/releases.hpp"
#include "simulator/memory/work_log.hpp"

namespace warpscope::simulator {

// What a warp has synchronised with. Accesses from before each of these times are ordered before its own.
struct Viewpoint {
  Time barrier = 0;    // the block's accesses
  Time warp_sync = 0;  // the warp's
  // [a][b] is for the accesses of lane b, as lane a sees them. It is null until part of the warp synchronises, and is
  // replaced and never changed, since accesses that wait to be checked hold on to it.
  std::shared_ptr<const std::array<Row, warp_size>> lane_syncs;
  std::int64_t acquired = 0;  // see Releases

  bool operator==(const Viewpoint&) const = default;
};

// Whether an earlier access is ordered before a later one, and if not, how far apart their threads are.
enum class Distance : std::uint8_t { ordered, other_lane, other_warp, other_block, other_stream };

// The happens-before relation, as one warp sees it at one moment. The checks ask it for every lane of every access, so
// the usual answers take a few comparisons.
class Ordering {
 public:
  Ordering(const WorkLog& works, const Releases& releases, const Viewpoint& viewpoint)
      : works_(works), releases_(releases), viewpoint_(viewpoint) {}

  // Nothing but the block touches its shared memory, so there all that came before its last barrier is ordered.
  void confine_to_block() { ordered_below_ = barrier_; }

  [[nodiscard]] Record ordered_below() const { return ordered_below_; }

  [[nodiscard]] Distance distance(Record earlier, Record own) const {
    if (earlier < ordered_below_) return Distance::ordered;
    if (earlier < base_) {
      if (earlier < verdict_.first || earlier >= verdict_.end) verdict_ = works_.verdict_on(earlier);
      return verdict_.is_ordered ? Distance::ordered : Distance::other_stream;
    }
    const Record difference = thread_difference(earlier, own);
    Distance apart = Distance::other_block;
    if (difference < one_block_) {
      if (difference == 0 || earlier < barrier_) return Distance::ordered;
      apart = difference < for_lane(0, warp_size) ? Distance::other_lane : Distance::other_warp;
    }
    return has_finer_syncs_ && is_synchronised(earlier, own, apart) ? Distance::ordered : apart;
  }

  [[nodiscard]] bool same_thread(Record earlier, Record own) const {
    return earlier >= base_ && thread_difference(earlier, own) == 0;
  }

 private:
  // The bits of the block and the thread in which two records differ.
  [[nodiscard]] Record thread_difference(Record a, Record b) const {
    return ((a - base_) ^ (b - base_)) & thread_mask_;
  }

  // By something other than a barrier.
  [[nodiscard, gnu::noinline]] bool is_synchronised(Record earlier, Record own, Distance apart) const {
    const Time time = layout_.time(earlier);
    const int thread = layout_.thread(earlier);
    if (apart == Distance::other_lane) {
      const auto& syncs = viewpoint_.lane_syncs;
      if (time < (syncs ? (*syncs)[layout_.thread(own) % warp_size][thread % warp_size] : viewpoint_.warp_sync))
        return true;
    }
    return viewpoint_.acquired > 0 &&
           releases_.cover(viewpoint_.acquired, layout_.block(earlier), thread / warp_size, time, kind_of(earlier));
  }

  const WorkLog& works_;
  const Releases& releases_;
  const Viewpoint& viewpoint_;
  const RecordLayout& layout_ = works_.present().layout;
  Record ordered_below_ = works_.ordered_below();
  Record base_ = layout_.base;
  Record barrier_ = layout_.first_at(viewpoint_.barrier);
  Record one_block_ = Record{1} << layout_.block_shift;
  Record thread_mask_ = ((Record{1} << layout_.line_shift) - 1) & ~kind_mask;
  bool has_finer_syncs_ = viewpoint_.warp_sync > viewpoint_.barrier || viewpoint_.lane_syncs || viewpoint_.acquired > 0;
  mutable WorkLog::Verdict verdict_;  // the latest, since neighbouring cells mostly come from one work
};

}  // namespace warpscope::simulator
