#include "simulator/runtime/crashes.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {
namespace {

// An address so close to 0, to the stack's top or to an array is taken to be an offset from it.
constexpr Address nearby = 64 << 10;

// Another thread may keep the runtime's lock for a whole launch. After this long a handler goes on without it.
constexpr auto patience = std::chrono::milliseconds(200);

struct Crash {
  int signal = 0;
  Address address = 0;
  bool has_address = false;
  bool is_write = false;
  Address stack_pointer = 0;
};

Crash crash_of(const siginfo_t& info, const ucontext_t& context) {
  constexpr greg_t write_bit = 2;  // of a page fault's error code
  return {.signal = info.si_signo,
          .address = address_of(info.si_addr),
          .has_address = info.si_signo == SIGSEGV && (info.si_code == SEGV_MAPERR || info.si_code == SEGV_ACCERR),
          .is_write = (context.uc_mcontext.gregs[REG_ERR] & write_bit) != 0,
          .stack_pointer = static_cast<Address>(context.uc_mcontext.gregs[REG_RSP])};
}

std::optional<Finding> finding_for(const Crash& crash, const Device& device, HostCall call) {
  const Region* const region = crash.has_address ? device.region_near(crash.address) : nullptr;
  if (region == nullptr || crash.address + nearby - region->address > region->bytes + 2 * nearby) return std::nullopt;
  const std::string_view verb = crash.is_write ? "writes" : "reads";
  Finding finding{.places = {{.call = call, .note = fmt::format("the host {} it", verb)}}};
  if (region->is_freed) {
    if (!region->contains(crash.address, 1)) return std::nullopt;
    finding.code = Code::freed;
    finding.text = fmt::format("The host {} {} after it has been freed.", verb, array_text(*region));
  } else if (region->kind == Region::Kind::host) {
    if (region->contains(crash.address, 1)) return std::nullopt;
    finding.code = Code::out_of_bounds;
    finding.text = fmt::format("The host {} {}.", verb, outside_text(*region, crash.address));
  } else {
    finding.code = Code::host_pointer;
    finding.text = fmt::format(
        "The host {} {}, which is device memory. Only kernels can use that. Copy it with cudaMemcpy, or allocate it "
        "with cudaMallocManaged.",
        verb, array_text(*region));
  }
  add_history(finding, *region);
  return finding;
}

std::string_view cause_of(const Crash& crash) {
  if (crash.signal == SIGABRT) return "The program aborted, as after a failed assert or an uncaught exception.";
  if (crash.signal == SIGFPE) return "The program crashed, dividing an integer by zero.";
  if (crash.signal == SIGILL) return "The program crashed at an illegal instruction. A function may lack its return.";
  if (crash.has_address && crash.address < nearby) return "The program crashed, using a null pointer.";
  if (crash.has_address && !host_can_read(crash.stack_pointer - 256, 256))
    return "The program crashed, having run out of stack. A large array belongs on the heap, or recursion has no end.";
  return "The program crashed, using memory that is not its own.";
}

// Little of this is safe in a signal handler. But the program is lost anyway, and the alarm ends it if this hangs.
void on_crash(int signal, siginfo_t* info, void* context) {
  std::signal(signal, SIG_DFL);
  alarm(5);
  Runtime& runtime = Runtime::instance();
  const std::unique_lock lock(runtime.mutex, patience);
  const Crash crash = crash_of(*info, *static_cast<ucontext_t*>(context));
  const HostCall call = runtime.reporter.backtrace();
  if (const std::optional<Finding> finding = finding_for(crash, runtime.device, call)) {
    runtime.reporter.report(*finding);
  } else {
    runtime.reporter.send(Remark{std::string(cause_of(crash)), call});
  }
  runtime.reporter.flush();
  std::raise(signal);
}

// The access is the program's own, or one that a library makes for it, so the heap is fit to use.
void on_segmentation_fault(int signal, siginfo_t* info, void* context) {
  constexpr greg_t fetch_bit = 16;  // of a page fault's error code
  const auto& interrupted = *static_cast<ucontext_t*>(context);
  const Crash fault = crash_of(*info, interrupted);
  Runtime& runtime = Runtime::instance();
  if (info->si_code != SEGV_ACCERR || (interrupted.uc_mcontext.gregs[REG_ERR] & fetch_bit) != 0 ||
      !runtime.early_accesses.may_guard(fault.address)) {
    on_crash(signal, info, context);
    return;
  }
  const int error = errno;
  if (const std::unique_lock lock(runtime.mutex, patience); !lock.owns_lock()) {
    protect_page(page_of(fault.address), PROT_READ | PROT_WRITE);
  } else {
    runtime.early_accesses.admit(fault.address, fault.is_write);
  }
  errno = error;
}

void on_time_limit(int) {
  Runtime& runtime = Runtime::instance();
  const std::unique_lock lock(runtime.mutex, patience);
  runtime.reporter.report(
      {.code = Code::time_limit,
       .text = fmt::format("The program has not ended after {:g} s.", runtime.settings.seconds),
       .places = {{.call = runtime.reporter.backtrace(), .note = "the host has reached this line"}}});
  runtime.reporter.end_program(EXIT_FAILURE);
}

}  // namespace

void report_crashes() {
  // The handler has a stack of its own, so that it can report the main thread's running out.
  static std::byte handler_stack[256 << 10];
  const stack_t stack{.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
  action.sa_sigaction = on_segmentation_fault;
  sigaction(SIGSEGV, &action, nullptr);
  std::signal(SIGXCPU, on_time_limit);
}

bool handles_guarded_pages() {
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  return action.sa_sigaction == on_segmentation_fault;
}

}  // namespace warpscope::simulator::runtime
