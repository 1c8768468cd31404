#pragma once

#include <driver_types.h>

#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <thread>
#include <vector>

namespace warpscope::simulator::runtime {

// For each stream's number, how many of its works are ordered before some point. Missing entries are 0.
using VectorClock = std::vector<std::int64_t>;

void merge(VectorClock& clock, const VectorClock& other);

struct Stream {
  cudaStream_t handle = cudaStreamLegacy;  // never null, so that it means the same stream to every call
  int number = 0;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  VectorClock clock;
};

struct Event {
  unsigned flags = cudaEventDefault;
  std::optional<VectorClock> clock;  // of its latest record
  double paused_milliseconds = 0;    // the back end's total then
};

// Whether the null stream is the thread's own, as it is during a call whose name ends in _ptds or _ptsz.
inline thread_local bool null_stream_is_per_thread = false;

// The program's streams and events, and the order that CUDA promises among their work.
//
// All the host's threads share one clock. We cannot see how they wait for each other, so what one has waited for counts
// as done for all.
class Streams {
 public:
  // A handle for a new stream or event, which the card's own may replace.
  template <class Handle>
  Handle new_handle();

  void add(cudaStream_t handle, unsigned flags, int priority);
  void add(cudaEvent_t handle, unsigned flags);
  // These four throw a Failure for a handle that is not in use.
  Stream& find(cudaStream_t handle);
  Event& find(cudaEvent_t handle);
  void remove(cudaStream_t handle);
  void remove(cudaEvent_t handle);
  void remove_all();

  // Queues a launch, a copy or a fill, and returns what is ordered before it.
  VectorClock add_work(Stream& stream);
  // Queues a point that does no work, but waits for `after`. Returns what is ordered before it.
  const VectorClock& add_marker(Stream& stream, const VectorClock& after = {});

  [[nodiscard]] const VectorClock& all_work() const { return all_; }
  // All that the host queues from now on comes after this.
  void host_has_seen(const VectorClock& clock);

 private:
  void share_clock(const Stream& stream);

  Stream legacy_;
  std::map<cudaStream_t, Stream> streams_;
  std::map<std::thread::id, Stream> per_thread_;
  std::map<cudaEvent_t, Event> events_;
  int streams_made_ = 0;
  std::uintptr_t handles_made_ = 0;
  VectorClock host_;
  VectorClock blocking_;  // of all the streams that the legacy stream waits for
  VectorClock all_;
};

template <class Handle>
Handle Streams::new_handle() {
  constexpr std::uintptr_t first = 0x5000'0000;  // far from the null, legacy and per-thread streams
  return std::bit_cast<Handle>(first + 16 * handles_made_++);
}

}  // namespace warpscope::simulator::runtime
