#include "simulator/execution/system_calls.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <new>

#include "simulator/access/access.hpp"
#include "simulator/access/faults.hpp"
#include "simulator/execution/device_printf.hpp"

namespace warpscope::simulator {
namespace {

// One lane's view of a call.
class LaneCall {
 public:
  LaneCall(const Issue& issue, const Call& site, int lane)
      : issue_(issue), site_(site), lane_(lane), start_(std::size_t{issue.frame.routine->frame_bytes} * lane) {}

  void print() {
    Address next = argument(1);
    const DevicePrintf::Source source{.argument =
                                          [&](std::uint32_t bytes) {
                                            next = (next + bytes - 1) / bytes * bytes + bytes;
                                            return printed_value(next - bytes, bytes);
                                          },
                                      .text = [this](Address address) { return text_at(address); }};
    DevicePrintf printer(source, issue_.turn.block.output);
    set_result(argument(0) == 0 ? -1 : printer.print(text_at(argument(0))));
  }

  void fail_assertion() {
    const std::string condition = text_at(argument(0));
    const Launch& launch = issue_.turn.grid.launch;
    issue_.turn.block.errors +=
        fmt::format("{}:{}: {}: block: [{}], thread: [{}] Assertion `{}` failed.\n", text_at(argument(1)), argument(2),
                    text_at(argument(3)), fmt::join(issue_.turn.block.coordinates, ","),
                    fmt::join(launch.block.coordinates(issue_.thread(lane_)), ","), condition);
    fail(Code::trap, Ending::failed_assert, fmt::format("fails the assertion `{}`.", condition));
  }

  void allocate() {
    AddressSpace& memory = issue_.turn.grid.memory;
    constexpr std::uint64_t largest = 1 << 30;
    if (argument(0) > largest) {
      set_result(0);
      return;
    }
    const auto bytes = static_cast<std::int64_t>(argument(0));
    try {
      set_result(memory.add({.address = memory.reserve(bytes), .bytes = bytes, .name = "malloc"}).region().address);
    } catch (const std::bad_alloc&) {
      set_result(0);
    }
  }

  void release() {
    AddressSpace& memory = issue_.turn.grid.memory;
    const Address address = argument(0);
    if (address == 0) return;
    const Region* const region = memory.region_near(address);
    if (region == nullptr || region->address != address || region->kind != Region::Kind::device ||
        region->name.empty()) {
      fail(Code::freed, Ending::illegal_address, "frees a pointer that did not come from malloc or new.");
      return;
    }
    if (region->is_freed) {
      fail(Code::freed, Ending::illegal_address, "frees memory that was freed already.");
      return;
    }
    memory.free(address, no_call);
  }

  void fail(Code code, Ending ending, const std::string& what) {
    issue_.report({code, issue_.line()}, lane_bit(lane_), [&] {
      const std::string thread = issue_.thread_name(lane_);
      return Finding{.text = capitalised(thread) + " " + what, .places = {issue_.place(thread + " stops here")}};
    });
    issue_.end_launch(ending);
  }

 private:
  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    std::uint64_t value = 0;
    if (index >= site_.arguments.size()) return value;
    const FrameRange range = site_.arguments[index];
    std::memcpy(&value, issue_.frame.local.data.data() + start_ + range.offset, std::min(range.bytes, 8U));
    return value;
  }

  void set_result(std::uint64_t value) {
    if (site_.results.empty()) return;
    const FrameRange range = site_.results.front();
    Scratchpad& local = issue_.frame.local;
    std::memcpy(local.data.data() + start_ + range.offset, &value, std::min(range.bytes, 8U));
    std::memset(local.defined.data() + start_ + range.offset, 0xff, range.bytes);
  }

  // A format that asks for more than it was given prints zeros.
  std::uint64_t printed_value(Address address, std::uint32_t bytes) {
    std::uint64_t value = 0;
    OriginId origin = 0;
    for (std::uint32_t index = 0; index < bytes; ++index) {
      const PeekedByte byte = peek(issue_, lane_, address + index).value_or(PeekedByte{});
      value |= std::to_integer<std::uint64_t>(byte.value) << 8 * index;
      if (!byte.is_defined) origin = byte.origin;
    }
    if (origin != 0) report_undefined(issue_, lane_bit(lane_), origin, "is printed");
    return value;
  }

  std::string text_at(Address address) {
    if (address == 0) return "(null)";
    std::string text;
    while (const std::optional<PeekedByte> byte = peek(issue_, lane_, address + text.size())) {
      if (byte->value == std::byte{0}) return text;
      text += std::to_integer<char>(byte->value);
    }
    fail(Code::out_of_bounds, Ending::illegal_address,
         "prints a string that is not in the device's memory, or that has no zero at its end.");
    return text;
  }

  const Issue& issue_;
  const Call& site_;
  int lane_;
  std::size_t start_;  // of the lane's part of the frame
};

}  // namespace

bool system_call(const Issue& issue, const Call& site) {
  using enum Call::Callee;
  if ((site.callee == malloc || site.callee == free) && !issue.turn.claim_alone()) return false;
  for (const int lane : Lanes{issue.lanes}) {
    LaneCall own(issue, site, lane);
    if (site.callee == vprintf) own.print();
    if (site.callee == assert_fail) own.fail_assertion();
    if (site.callee == malloc) own.allocate();
    if (site.callee == free) own.release();
  }
  return true;
}

void trap(const Issue& issue) {
  const Call none;
  for (const int lane : Lanes{issue.lanes})
    LaneCall(issue, none, lane).fail(Code::trap, Ending::trap, "reaches a trap, which ends the launch.");
}

}  // namespace warpscope::simulator
