#include "simulator/runtime/reporter.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <span>
#include <utility>

namespace warpscope::simulator::runtime {
namespace {

constexpr int most_frames = 256;
constexpr std::size_t most_held_output = 1 << 20;
constexpr int refused_status = 3;

// Where the program's own file is loaded. Addresses within the file count from `base`.
struct ProgramImage {
  Address base = 0;
  Address begin = ~Address{0};
  Address end = 0;
};

ProgramImage find_program_image() {
  ProgramImage found;
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t, void* result) {
        auto& image = *static_cast<ProgramImage*>(result);
        image.base = file->dlpi_addr;
        for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          image.begin = std::min(image.begin, image.base + segment.p_vaddr);
          image.end = std::max(image.end, image.base + segment.p_vaddr + segment.p_memsz);
        }
        return 1;  // the program comes first
      },
      &found);
  return found;
}

const ProgramImage& program_image() {
  static const ProgramImage image = find_program_image();
  return image;
}

bool is_in_program(Address address) { return address >= program_image().begin && address < program_image().end; }

struct StackWalk {
  std::vector<std::uint64_t> addresses;
  int frames = 0;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* state) {
  auto& walk = *static_cast<StackWalk*>(state);
  int was_interrupted = 0;
  Address address = _Unwind_GetIPInfo(frame, &was_interrupted);
  if (was_interrupted == 0) --address;  // a return address lies after its call
  // Each address is kept once, so that recursion does not make ever new backtraces.
  const Address in_file = address - program_image().base;
  if (is_in_program(address) && std::ranges::count(walk.addresses, in_file) == 0) walk.addresses.push_back(in_file);
  return ++walk.frames < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

Reporter::Reporter(bool is_heard) {
  if (is_heard) {
    constexpr int out_of_the_way = 100;  // of the descriptors that the program expects to get
    descriptor_ = fcntl(message_descriptor, F_DUPFD_CLOEXEC, out_of_the_way);
    close(message_descriptor);
  }
  // Whole lines then outlast a crash, or the end of the time.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

void Reporter::send(const Message& message) {
  if (descriptor_ < 0) return;
  const std::string line = encode(message) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

HostCall Reporter::backtrace() {
  StackWalk walk;
  _Unwind_Backtrace(visit_frame, &walk);
  const auto [entry, is_new] = backtraces_.try_emplace(walk.addresses, static_cast<HostCall>(backtraces_.size()));
  if (is_new) send(Backtrace{entry->second, walk.addresses});
  return entry->second;
}

void Reporter::report(const Finding& finding) {
  Lines lines;
  for (const Place& place : finding.places) lines.emplace_back(place.file, place.line, place.call);
  const auto [entry, is_new] = findings_.try_emplace({finding.code, finding.kernel, std::move(lines)}, finding);
  Repeats& repeats = entry->second;
  if (!is_new) repeats.unsent.count += finding.count;
  // A count is sent each time that it doubles, so a loop makes few messages.
  if (repeats.unsent.count >= repeats.sent) send_repeats(repeats);
}

void Reporter::send_repeats(Repeats& repeats) {
  if (repeats.unsent.count == 0) return;
  send(repeats.unsent);
  repeats.sent += std::exchange(repeats.unsent.count, 0);
}

void Reporter::remark(const std::string& text) {
  if (remarks_.insert(text).second) send(Remark{text});
}

void Reporter::refuse(const Refusal& refusal) {
  send(refusal);
  end_program(refused_status);
}

void Reporter::end_program(int status) {
  flush();
  _exit(status);
}

void Reporter::hold_output(const LaunchResult& result) {
  output_ += result.output;
  errors_ += result.errors;
  if (output_.size() > most_held_output) release_output();
}

void Reporter::release_output() {
  std::fwrite(output_.data(), 1, output_.size(), stdout);
  std::fwrite(errors_.data(), 1, errors_.size(), stderr);
  output_.clear();
  errors_.clear();
}

void Reporter::flush() {
  for (auto& [key, repeats] : findings_) send_repeats(repeats);
  release_output();
  std::fflush(stdout);
}

}  // namespace warpscope::simulator::runtime
