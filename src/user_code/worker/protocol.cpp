#include "user_code/worker/protocol.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "core/error.hpp"

namespace warpscope::user_code {
namespace {

// Takes the parts of a trace to the band or from it, in one order for both.
class TraceCopier {
 public:
  enum class Way { to_band, from_band };

  TraceCopier(std::byte* band, Way way) : next_(band), way_(way) {}

  void carry_trace(gpu::Trace& trace) {
    carry_all(trace.seconds, trace.operations);
    carry_length(trace.spans);
    for (gpu::Span& span : trace.spans) carry_all(span.kind, span.name, span.lane, span.start, span.end, span.bytes);
    carry_length(trace.kernels);
    for (gpu::KernelFacts& facts : trace.kernels) {
      carry_all(facts.name, facts.registers, facts.local_bytes, facts.shared_bytes, facts.threads, facts.blocks,
                facts.resident_blocks, facts.occupancy, facts.occupancy_limit, facts.launches, facts.seconds_a_launch);
    }
  }

 private:
  template <class T>
  void carry(T& number) {
    std::memcpy(way_ == Way::to_band ? static_cast<void*>(next_) : &number,
                way_ == Way::to_band ? static_cast<void*>(&number) : next_, sizeof number);
    next_ += sizeof number;
  }

  void carry(std::string& text) {
    carry_length(text);
    for (char& character : text) carry(character);
  }

  // With this limit, no trace passes the band's end, whatever the user's code did to the band.
  template <class List>
  void carry_length(List& list) {
    std::size_t length = list.size();
    carry(length);
    list.resize(std::min(length, gpu::Trace::most_spans));
  }

  template <class... T>
  void carry_all(T&... parts) {
    (carry(parts), ...);
  }

  std::byte* next_;
  Way way_;
};

}  // namespace

SharedBand::SharedBand(int descriptor) {
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) throw MachineError("cannot share memory with the kernel's process");
  memory_.reset(static_cast<std::byte*>(memory));
}

void SharedBand::Unmapper::operator()(std::byte* memory) const { munmap(memory, bytes); }

void SharedBand::write(gpu::Trace trace) const { TraceCopier(data(), TraceCopier::Way::to_band).carry_trace(trace); }

gpu::Trace SharedBand::read_trace() const {
  gpu::Trace trace;
  TraceCopier(data(), TraceCopier::Way::from_band).carry_trace(trace);
  return trace;
}

}  // namespace warpscope::user_code
