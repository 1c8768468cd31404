#include "simulator/runtime/runtime.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "simulator/runtime/crashes.hpp"

namespace warpscope::simulator::runtime {
namespace {

// A program that is started by hand runs in the simulator.
Settings settings_from(const char* encoded) {
  return encoded != nullptr ? decode_settings(encoded)
                            : Settings{.cudart = "libcudart.so.13", .memory_bytes = std::int64_t{4} << 30};
}

std::optional<std::chrono::steady_clock::time_point> deadline_after(double seconds) {
  if (seconds <= 0) return std::nullopt;
  constexpr double century = 3e9;  // a much later time would overflow the clock
  return std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(
                                                std::chrono::duration<double>(std::min(seconds, century)));
}

// The finding for an error that means that a kernel has faulted on the card.
std::optional<Code> code_of_fault(cudaError_t error) {
  switch (error) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorHardwareStackError: return Code::out_of_bounds;
    case cudaErrorMisalignedAddress: return Code::misaligned;
    case cudaErrorAssert:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure: return Code::trap;
    case cudaErrorLaunchTimeout: return Code::time_limit;
    default: return std::nullopt;
  }
}

// So that a program that crashes or hangs before its first CUDA call keeps its output, and is told the line.
[[gnu::constructor]] void start_with_the_program() { Runtime::instance(); }

}  // namespace

Runtime& Runtime::instance() {
  static auto* const runtime = new Runtime(std::getenv(settings_variable));
  return *runtime;
}

Runtime::Runtime(const char* encoded_settings)
    : settings(settings_from(encoded_settings)),
      deadline(deadline_after(settings.seconds)),
      reporter(encoded_settings != nullptr),
      cudart(settings.cudart),
      device({.library_folders = settings.library_folders}),
      backend(settings.on_card ? make_card_backend(cudart, reporter)
                               : make_simulator_backend(device, reporter, settings.memory_bytes)),
      modules(device, *backend),
      allocations(device, *backend),
      early_accesses(device, reporter, settings.on_card),
      capture(settings, device, reporter, allocations, modules) {
  unsetenv(settings_variable);  // the program's children do not get the descriptor either
  report_crashes();
}

cudaError_t Runtime::serve(const char* name, AfterFault after_fault, const Body& body) {
  const std::scoped_lock lock(mutex);
  call_name_ = name;
  call_ = no_call;
  cudaError_t error = cudaSuccess;
  try {
    require(!is_in_host_function, cudaErrorNotPermitted, "A function that a stream runs may not call CUDA.");
    if (is_fault_known_ && after_fault == AfterFault::fails) throw Failure(fault_);
    body(*this);
  } catch (const Failure& failure) {
    error = failure.error;
    report_failure(failure);
  } catch (const std::bad_alloc&) {
    error = cudaErrorMemoryAllocation;
    report_failure(Failure(error, "The host has no room for it."));
  } catch (const BadInput& malformed) {
    reporter.refuse({fmt::format("device code that cannot be read ({})", malformed.what()), {.call = call()}});
  }
  const bool has_failed = error != cudaSuccess && error != cudaErrorNotReady;
  if (has_failed) last_error = error;
  capture.end_call(name, has_failed ? NVIDIAS(cudart, cudaGetErrorName)(error) : "", [this] { return call(); });
  return error;
}

void Runtime::report(const Finding& finding) {
  finish_at_exit();
  reporter.report(finding);
}

void Runtime::report_failure(const Failure& failure) {
  if (*failure.what() == '\0') return;
  const char* const error_name = NVIDIAS(cudart, cudaGetErrorName)(failure.error);
  if (const std::optional<Code> code = code_of_fault(failure.error)) {
    fault_ = failure.error;
    is_fault_known_ = true;
    report({.code = *code,
            .text = fmt::format("The kernel fails on the card with {}, though its replay found no fault. "
                                "--on simulator runs every block, and can name the line.",
                                error_name),
            .kernel = last_launch_.name,
            .places = {{.call = last_launch_.call, .note = "it is launched here"}}});
    return;
  }
  Finding finding{.code = Code::call_failed,
                  .text = fmt::format("{} fails with {}. {}", call_name_, error_name, failure.what()),
                  .places = {{.call = call(), .note = "this call fails"}}};
  if (failure.region != nullptr) add_history(finding, *failure.region);
  report(finding);
}

HostCall Runtime::call() {
  if (call_ == no_call) call_ = reporter.backtrace();
  return call_;
}

Work Runtime::add_work(Stream& stream, const std::string& kernel) {
  finish_at_exit();
  Work work{.name = kernel.empty() ? call_name_ : kernel, .call = call(), .stream = stream.number};
  if (!kernel.empty()) last_launch_ = work;
  work.after = streams.add_work(stream);
  capture.call.stream = stream.number;
  return work;
}

// Functions run at exit in the reverse of their order here, so this one comes before NVIDIA's runtime shuts down. If a
// destructor gives more work after that, it is registered again.
void Runtime::finish_at_exit() {
  if (std::exchange(will_finish_, true)) return;
  std::atexit([] {
    serve_always("exit", [](Runtime& runtime) {
      if (!runtime.is_fault_known_) runtime.backend->finish();
    });
    Runtime& runtime = instance();
    const std::scoped_lock lock(runtime.mutex);
    runtime.reporter.flush();
    runtime.will_finish_ = false;
  });
}

void Runtime::host_has_seen(const VectorClock& clock) {
  streams.host_has_seen(clock);
  early_accesses.host_has_seen(clock);
}

void Runtime::host_waited_for(const VectorClock& clock) {
  host_has_seen(clock);
  reporter.release_output();
  is_fault_known_ = has_fault();
  if (is_fault_known_) throw Failure(fault_);
}

void Runtime::wait_for(Stream& stream) {
  capture.call.stream = stream.number;
  PASS_ON(*backend, cudaStreamSynchronize, stream.handle);
  host_waited_for(streams.add_marker(stream));
}

void Runtime::wait_for_device() {
  PASS_ON(*backend, cudaDeviceSynchronize);
  host_waited_for(streams.all_work());
}

void Runtime::reset() {
  host_has_seen(streams.all_work());
  reporter.release_output();
  if (has_fault()) {
    // A reset succeeds then, but the process does not get the card back.
    fault_ = cudaErrorDevicesUnavailable;
    is_fault_known_ = true;
    return;
  }
  backend->finish();
  PASS_ON(*backend, cudaDeviceReset);
  allocations.remove_all(call());
  streams.remove_all();
  modules.unload_all();
  preferences = {};
}

}  // namespace warpscope::simulator::runtime
