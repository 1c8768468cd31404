#include "simulator/card/streams.hpp"

#include <algorithm>

#include "simulator/card/failure.hpp"

namespace warpscope::simulator::runtime {
namespace {

bool is_blocking(const Stream& stream) { return (stream.flags & cudaStreamNonBlocking) == 0; }

}  // namespace

void merge(VectorClock& clock, const VectorClock& other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  for (std::size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

void Streams::add(cudaStream_t handle, unsigned flags, int priority) {
  streams_[handle] = {.handle = handle, .number = ++streams_made_, .flags = flags, .priority = priority};
}

void Streams::add(cudaEvent_t handle, unsigned flags) { events_[handle] = {.flags = flags}; }

Stream& Streams::find(cudaStream_t handle) {
  if (handle == nullptr) handle = null_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return legacy_;
  if (handle == cudaStreamPerThread) {
    const auto [entry, is_new] = per_thread_.try_emplace(std::this_thread::get_id());
    if (is_new) entry->second = {.handle = handle, .number = ++streams_made_};
    return entry->second;
  }
  require(streams_.contains(handle), cudaErrorInvalidResourceHandle,
          "The stream was never created, or has been destroyed.");
  return streams_.at(handle);
}

Event& Streams::find(cudaEvent_t handle) {
  require(events_.contains(handle), cudaErrorInvalidResourceHandle,
          "The event was never created, or has been destroyed.");
  return events_.at(handle);
}

void Streams::remove(cudaStream_t handle) {
  find(handle);
  require(streams_.erase(handle) == 1, cudaErrorInvalidResourceHandle, "A default stream cannot be destroyed.");
}

void Streams::remove(cudaEvent_t handle) {
  find(handle);
  events_.erase(handle);
}

void Streams::remove_all() {
  streams_.clear();
  events_.clear();
}

VectorClock Streams::add_work(Stream& stream) {
  VectorClock before = add_marker(stream);
  stream.clock.resize(std::max<std::size_t>(stream.clock.size(), stream.number + 1));
  ++stream.clock[stream.number];
  share_clock(stream);
  return before;
}

const VectorClock& Streams::add_marker(Stream& stream, const VectorClock& after) {
  merge(stream.clock, after);
  merge(stream.clock, host_);
  // The legacy stream and the blocking streams each wait for all that the other has queued.
  if (is_blocking(stream)) merge(stream.clock, &stream == &legacy_ ? blocking_ : legacy_.clock);
  share_clock(stream);
  return stream.clock;
}

void Streams::share_clock(const Stream& stream) {
  merge(all_, stream.clock);
  if (is_blocking(stream)) merge(blocking_, stream.clock);
}

void Streams::host_has_seen(const VectorClock& clock) { merge(host_, clock); }

}  // namespace warpscope::simulator::runtime
