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

// The happens-before relation, as one warp sees it at one moment.
struct Ordering {
  const WorkLog& works;
  const Releases& releases;
  const Viewpoint& viewpoint;
  RecordLayout layout = works.present().layout;
  Record ordered_below = works.ordered_below();

  [[nodiscard]] Distance distance(Record earlier, Record own) const {
    if (earlier < ordered_below) return Distance::ordered;
    if (earlier < layout.base) return works.is_ordered(earlier) ? Distance::ordered : Distance::other_stream;

    const Time time = layout.time(earlier);
    const int thread = layout.thread(earlier);
    const int own_thread = layout.thread(own);
    Distance apart = Distance::other_block;
    if (layout.block(earlier) == layout.block(own)) {
      if (thread == own_thread || time < viewpoint.barrier) return Distance::ordered;
      apart = thread / warp_size == own_thread / warp_size ? Distance::other_lane : Distance::other_warp;
      if (apart == Distance::other_lane && time < last_sync(own_thread % warp_size, thread % warp_size))
        return Distance::ordered;
    }
    const bool acquired = viewpoint.acquired > 0 && releases.cover(viewpoint.acquired, layout.block(earlier),
                                                                   thread / warp_size, time, kind_of(earlier));
    return acquired ? Distance::ordered : apart;
  }

  [[nodiscard]] bool same_thread(Record earlier, Record own) const {
    return earlier >= layout.base && layout.thread(earlier) == layout.thread(own) &&
           layout.block(earlier) == layout.block(own);
  }

 private:
  [[nodiscard]] Time last_sync(int lane, int other) const {
    return viewpoint.lane_syncs ? (*viewpoint.lane_syncs)[lane][other] : viewpoint.warp_sync;
  }
};

}  // namespace warpscope::simulator
