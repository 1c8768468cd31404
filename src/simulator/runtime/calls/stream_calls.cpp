// Streams and events.

#include <algorithm>

#include "simulator/card/simulated_card.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {
namespace {

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return serve(name, [&](Runtime& runtime) {
    require_flags(flags, cudaStreamNonBlocking);
    pointee(stream) = runtime.streams.new_handle<cudaStream_t>();
    PASS_ON(*runtime.backend, cudaStreamCreateWithPriority, stream, flags, priority);
    if (!PASS_ON(*runtime.backend, cudaStreamGetPriority, *stream, &priority))
      priority = std::clamp(priority, greatest_simulated_priority, 0);
    runtime.streams.add(*stream, flags, priority);
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
  return serve(name, [&](Runtime& runtime) {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    pointee(event) = runtime.streams.new_handle<cudaEvent_t>();
    PASS_ON(*runtime.backend, cudaEventCreateWithFlags, event, flags);
    runtime.streams.add(*event, flags);
  });
}

cudaError_t record_event(const char* name, cudaEvent_t handle, cudaStream_t stream) {
  return serve(name, [&](Runtime& runtime) {
    Event& event = runtime.streams.find(handle);
    Stream& queue = runtime.streams.find(stream);
    PASS_ON(*runtime.backend, cudaEventRecord, handle, queue.handle);
    runtime.capture.call.stream = queue.number;
    event.clock = runtime.streams.add_marker(queue);
    event.paused_milliseconds = runtime.backend->paused_milliseconds();
  });
}

// A query that succeeds tells the host as much as waiting does, but does not bring out the kernels' output.
void host_has_queried(Runtime& runtime, const VectorClock& clock) {
  if (runtime.has_fault()) runtime.host_waited_for(clock);
  runtime.host_has_seen(clock);
}

// The caller's thread runs the function, once the stream is idle. That counts as the host's waiting for the stream,
// since the function may tell any thread that the stream's work is done.
cudaError_t run_host_function(const char* name, cudaStream_t stream, bool is_null,
                              const std::function<void(cudaError_t)>& function) {
  bool is_queued = false;
  const cudaError_t error = serve(name, [&](Runtime& runtime) {
    require(!is_null, cudaErrorInvalidValue, "The function is a null pointer.");
    Stream& queue = runtime.streams.find(stream);
    is_queued = true;
    runtime.wait_for(queue);
  });
  if (!is_queued) return error;
  is_in_host_function = true;
  const cudaError_t own_error = last_error;  // on a card, the function has a thread of its own
  function(error);
  last_error = own_error;
  is_in_host_function = false;
  return error;
}

const Event& timed_event(Runtime& runtime, cudaEvent_t handle) {
  const Event& event = runtime.streams.find(handle);
  require(event.clock.has_value(), cudaErrorInvalidResourceHandle, "One of the events has not been recorded.");
  require((event.flags & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle,
          "One of the events was created with cudaEventDisableTiming.");
  return event;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, cudaStreamDefault, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) {
    runtime.streams.remove(stream);
    PASS_ON(*runtime.backend, cudaStreamDestroy, stream);
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return serve(__func__, [&](Runtime& runtime) {
    if (PASS_ON(*runtime.backend, cudaDeviceGetStreamPriorityRange, least, greatest)) return;
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = greatest_simulated_priority;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return serve(__func__, [&](Runtime& runtime) { pointee(priority) = runtime.streams.find(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return serve(__func__, [&](Runtime& runtime) { pointee(flags) = runtime.streams.find(stream).flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return serve(__func__, [&](Runtime& runtime) { pointee(id) = runtime.streams.find(stream).number; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return serve(__func__, [&](Runtime& runtime) {
    runtime.streams.find(stream);
    pointee(device) = 0;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) { runtime.wait_for(runtime.streams.find(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) {
    Stream& queue = runtime.streams.find(stream);
    PASS_ON(*runtime.backend, cudaStreamQuery, queue.handle);
    host_has_queried(runtime, runtime.streams.add_marker(queue));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    Stream& queue = runtime.streams.find(stream);
    const VectorClock clock = runtime.streams.find(event).clock.value_or(VectorClock());
    PASS_ON(*runtime.backend, cudaStreamWaitEvent, queue.handle, event, flags);
    runtime.capture.call.stream = queue.number;
    runtime.streams.add_marker(queue, clock);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return run_host_function(__func__, stream, function == nullptr, [&](cudaError_t error) {
    if (error == cudaSuccess) function(data);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned) {
  return run_host_function(__func__, stream, function == nullptr,
                           [&](cudaError_t error) { function(stream, error, data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return serve(__func__, [&](Runtime& runtime) {
    runtime.streams.remove(event);
    PASS_ON(*runtime.backend, cudaEventDestroy, event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return record_event(__func__, event, stream); }

// The flags are for graphs.
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return serve(__func__, [&](Runtime& runtime) {
    const VectorClock clock = runtime.streams.find(event).clock.value_or(VectorClock());
    PASS_ON(*runtime.backend, cudaEventSynchronize, event);
    runtime.host_waited_for(clock);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return serve(__func__, [&](Runtime& runtime) {
    const VectorClock clock = runtime.streams.find(event).clock.value_or(VectorClock());
    PASS_ON(*runtime.backend, cudaEventQuery, event);
    host_has_queried(runtime, clock);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return serve(__func__, [&](Runtime& runtime) {
    const double paused =
        timed_event(runtime, end).paused_milliseconds - timed_event(runtime, start).paused_milliseconds;
    if (!PASS_ON(*runtime.backend, cudaEventElapsedTime, milliseconds, start, end)) {
      pointee(milliseconds) = 0;
      runtime.reporter.remark("The program asked how long its work took. The simulator has no times, so it got 0 ms.");
    } else if (paused > 0) {
      *milliseconds = static_cast<float>(std::max(*milliseconds - paused, 0.0));
      runtime.reporter.remark(
          "The card pauses while each launch is replayed and each copy is checked. Times between the program's events "
          "leave the pauses out, but are somewhat long, and no work overlaps. Times by the host's clock include them.");
    }
  });
}

}  // extern "C"
}  // namespace warpscope::simulator::runtime
