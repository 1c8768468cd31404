#include "gpu/stream.hpp"

#include "gpu/check.hpp"

namespace warpscope::gpu {

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  handle_.reset(stream);
}

void Stream::Destroyer::operator()(CUstream_st* stream) const {
  check_release(cudaStreamDestroy(stream), "destroying a stream");
}

void Stream::wait(const Event& event) const { check(cudaStreamWaitEvent(get(), event.get()), "ordering two streams"); }

void Stream::synchronize() const { check(cudaStreamSynchronize(get()), "running kernels"); }

Event::Event(Purpose purpose) {
  cudaEvent_t event = nullptr;
  const unsigned flags = purpose == Purpose::timing ? cudaEventDefault : cudaEventDisableTiming;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  handle_.reset(event);
}

void Event::Destroyer::operator()(CUevent_st* event) const {
  check_release(cudaEventDestroy(event), "destroying an event");
}

void Event::record(const Stream& stream) const { check(cudaEventRecord(get(), stream.get()), "recording an event"); }

void Event::synchronize() const { check(cudaEventSynchronize(get()), "running kernels"); }

double Event::seconds_since(const Event& start) const {
  synchronize();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), get()), "reading a timer");
  return milliseconds / 1e3;
}

}  // namespace warpscope::gpu
