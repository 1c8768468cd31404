#include "user_code/worker/protocol.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "core/error.hpp"

namespace warpscope::user_code {
namespace {

// Serialises a trace into the transfer buffer, or reads one back. Both directions use the same code, so they agree.
class TraceCopier {
 public:
  enum class Direction { to_buffer, from_buffer };

  TraceCopier(std::byte* buffer, Direction direction) : next_(buffer), direction_(direction) {}

  void copy_trace(gpu::Trace& trace) {
    copy_parts(trace.seconds, trace.operations);
    copy_length(trace.spans);
    for (gpu::Span& span : trace.spans) copy_parts(span.kind, span.name, span.lane, span.start, span.end, span.bytes);
    copy_length(trace.kernels);
    for (gpu::KernelFacts& facts : trace.kernels) {
      copy_parts(facts.name, facts.registers, facts.local_bytes, facts.shared_bytes, facts.threads, facts.blocks,
                 facts.resident_blocks, facts.occupancy, facts.occupancy_limit, facts.launches, facts.seconds_a_launch);
    }
  }

 private:
  template <class T>
  void copy_part(T& number) {
    std::memcpy(direction_ == Direction::to_buffer ? static_cast<void*>(next_) : &number,
                direction_ == Direction::to_buffer ? static_cast<void*>(&number) : next_, sizeof number);
    next_ += sizeof number;
  }

  void copy_part(std::string& text) {
    copy_length(text);
    for (char& character : text) copy_part(character);
  }

  // The length is capped, so that reading a trace stays within the buffer even if the user's code has overwritten it.
  template <class List>
  void copy_length(List& list) {
    std::size_t length = list.size();
    copy_part(length);
    list.resize(std::min(length, gpu::Trace::most_spans));
  }

  template <class... T>
  void copy_parts(T&... parts) {
    (copy_part(parts), ...);
  }

  std::byte* next_;
  Direction direction_;
};

}  // namespace

TransferBuffer::TransferBuffer(int descriptor) {
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) throw MachineError("cannot share memory with the kernel's process");
  memory_.reset(static_cast<std::byte*>(memory));
}

void TransferBuffer::Unmapper::operator()(std::byte* memory) const { munmap(memory, bytes); }

void TransferBuffer::write(const Binary& binary) const {
  const std::string all =
      binary.code + binary.symbol + '\0' + binary.checked_ptx + '\0' + simulator::encode(binary.settings) + '\0';
  if (std::ssize(all) > bytes) throw MachineError("the compiled code is over the limit of 32 MiB");
  std::ranges::copy(std::as_bytes(std::span(all)), data());
}

Binary TransferBuffer::read_binary(std::int64_t code_bytes) const {
  const auto* next = reinterpret_cast<const char*>(data());
  Binary binary{{next, next + code_bytes}};
  next += code_bytes;
  for (std::string* text : {&binary.symbol, &binary.checked_ptx}) {
    *text = next;
    next += text->size() + 1;
  }
  binary.settings = simulator::decode_settings(next);
  return binary;
}

std::vector<Words> TransferBuffer::read_sequence(const Request& request) const {
  const auto* next = reinterpret_cast<const std::uint64_t*>(data());
  std::vector<Words> sequence;
  for (; sequence.size() < request.launches; next += request.words_a_launch)
    sequence.emplace_back(next, next + request.words_a_launch);
  return sequence;
}

void TransferBuffer::write(gpu::Trace trace) const {
  TraceCopier(data(), TraceCopier::Direction::to_buffer).copy_trace(trace);
}

gpu::Trace TransferBuffer::read_trace() const {
  gpu::Trace trace;
  TraceCopier(data(), TraceCopier::Direction::from_buffer).copy_trace(trace);
  return trace;
}

}  // namespace warpscope::user_code
