#pragma once

#include <driver_types.h>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "simulator/card/failure.hpp"
#include "simulator/card/streams.hpp"
#include "simulator/runtime/allocations.hpp"
#include "simulator/runtime/capture.hpp"
#include "simulator/runtime/early_accesses.hpp"
#include "simulator/runtime/modules.hpp"
#include "simulator/runtime/pointers.hpp"

// The CUDA runtime that `inspect` links a user's program with. The calls themselves are in calls/.
namespace warpscope::simulator::runtime {

inline thread_local cudaError_t last_error = cudaSuccess;
inline thread_local bool is_in_host_function = false;

// All the state behind the calls. It is never destroyed, since the destructors of the program's globals may use it.
class Runtime {
 public:
  using Body = std::function<void(Runtime&)>;
  enum class AfterFault { fails, works };

  static Runtime& instance();

  // Runs the body of the call `name` under the lock. Turns its Failure into a finding, the last error and the result.
  cudaError_t serve(const char* name, AfterFault after_fault, const Body& body);
  // The line of the call that is being served.
  HostCall call();
  void report(const Finding& finding);
  // Queues the call's work in a stream. A copy or a fill goes by the call's name.
  Work add_work(Stream& stream, const std::string& kernel = "");

  // A kernel's fault lies hidden until the host next waits. From then on it is the result of nearly every call.
  [[nodiscard]] bool has_fault() const { return fault_ != cudaSuccess; }
  void set_fault(cudaError_t error) { fault_ = error; }
  // All that the host does from now on comes after this work.
  void host_has_seen(const VectorClock& clock);
  // The host has waited for this work, so the kernels' output appears, and so does their fault, as a Failure.
  void host_waited_for(const VectorClock& clock);
  void wait_for(Stream& stream);
  void wait_for_device();
  void reset();

  const Settings settings;
  const std::optional<std::chrono::steady_clock::time_point> deadline;
  std::recursive_timed_mutex mutex;
  Reporter reporter;
  const Cudart cudart;
  Device device;
  const std::unique_ptr<Backend> backend;
  Modules modules;
  Allocations allocations;
  Streams streams;
  EarlyAccesses early_accesses;
  Capture capture;
  std::int64_t launch_count = 0;

  // What the program has set, and may ask for again.
  struct Preferences {
    unsigned device_flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits{
        {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 1 << 20},
        {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
        {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
  } preferences;

 private:
  explicit Runtime(const char* encoded_settings);

  void report_failure(const Failure& failure);
  void finish_at_exit();

  const char* call_name_ = "";
  HostCall call_ = no_call;
  Work last_launch_;
  cudaError_t fault_ = cudaSuccess;
  bool is_fault_known_ = false;
  bool will_finish_ = false;
};

inline cudaError_t serve(const char* name, const Runtime::Body& body) {
  return Runtime::instance().serve(name, Runtime::AfterFault::fails, body);
}

// For the few calls that still work once a kernel has faulted.
inline cudaError_t serve_always(const char* name, const Runtime::Body& body) {
  return Runtime::instance().serve(name, Runtime::AfterFault::works, body);
}

// The program sees one device, even on a machine with several.
inline void require_device(int device) {
  require(device == 0, cudaErrorInvalidDevice, "There is only one device, and its number is 0.");
}

}  // namespace warpscope::simulator::runtime
