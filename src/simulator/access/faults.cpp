#include "simulator/access/faults.hpp"

#include <fmt/format.h>

#include "simulator/model/host_pointers.hpp"

namespace warpscope::simulator {
namespace {

std::string_view verb_of(AccessKind kind) {
  if (kind == AccessKind::atomic) return "updates";
  return kind == AccessKind::write ? "writes" : "reads";
}

std::string_view verb_of(const Request& request) { return request.stores() ? "writes" : verb_of(request.access.kind); }

Finding access_finding(const Request& request, int lane, const std::string& what, const ArrayName& array) {
  const std::string thread = request.issue.thread_name(lane);
  return {.text = fmt::format("{} {} {}", capitalised(thread), verb_of(request), what),
          .places = {request.issue.place(fmt::format("{} {} here", thread, verb_of(request)))},
          .allocation = array.allocation};
}

std::string overrun_text(const ArrayName& array, std::int64_t array_bytes, std::int64_t offset, std::int64_t bytes) {
  std::string where = fmt::format("{} of {}, which has {}.", offset < 0 ? "before the start" : "past the end",
                                  array.text, counted(array_bytes, "byte"));
  if (array_bytes == 0) return where;
  if (offset % bytes != 0 || array_bytes % bytes != 0)
    return fmt::format("{} The access is of {}, from byte {}{}.", where, counted(bytes, "byte"), offset < 0 ? "-" : "",
                       fmt::group_digits(std::abs(offset)));
  return fmt::format("{} In elements of {}, the index is {}{} and the last is {}.", where, counted(bytes, "byte"),
                     offset < 0 ? "-" : "", fmt::group_digits(std::abs(offset / bytes)),
                     fmt::group_digits(array_bytes / bytes - 1));
}

std::string_view advice_for(Distance distance, bool on_one_line) {
  if (distance == Distance::other_stream)
    return "They are in different streams. Make one wait for the other, with an event or by synchronising.";
  if (on_one_line && distance == Distance::other_lane) {
    return "They are in one warp, but its lanes need not run in step. Put __syncwarp() between reading and writing, or "
           "if they combine values in one place, use an atomic such as atomicAdd.";
  }
  if (on_one_line) {
    return "Threads run in any order. If they combine values there, use an atomic such as atomicAdd. If not, let one "
           "thread write it, or write to a second array.";
  }
  if (distance == Distance::other_block) {
    return "They are in different blocks, which run in any order. Use a second array or a second launch, or call "
           "__threadfence() between the write and an atomic that announces it.";
  }
  return distance == Distance::other_warp
             ? "They are in different warps, which run in any order. Put __syncthreads() between the two."
             : "They are in one warp, but its lanes need not run in step. Put __syncwarp() between the two.";
}

std::string actor_of(const LoggedWork& work, Record record, bool with_stream) {
  std::string actor = work.lines == nullptr ? work.name : work.thread_name(record);
  if (with_stream && work.lines != nullptr) actor += " of " + work.name;
  if (with_stream) actor += work.stream == 0 ? " in the default stream" : fmt::format(" in stream {}", work.stream);
  return actor;
}

Site site_of(const LoggedWork& work, Record record, std::int64_t offset, bool is_shared) {
  return {.block = work.sample.block(work.layout.block(record)),
          .thread = work.layout.thread(record),
          .time = work.layout.time(record),
          .offset = offset,
          .is_shared = is_shared,
          .changes = kind_of(record) >= AccessKind::atomic};
}

}  // namespace

ArrayName name_of(const Region& region) {
  if (region.kind == Region::Kind::device && !region.name.empty()) return {"memory from malloc or new"};
  if (region.name.empty()) return {std::string(array_mark), region.allocated_at};
  return {fmt::format("{}`{}`", region.kind == Region::Kind::constant ? "the constant array " : "", region.name)};
}

ArrayName name_of(const SharedVariable& variable) {
  return {fmt::format("the {}shared array `{}`", variable.is_dynamic ? "dynamic " : "", variable.name)};
}

void report_overrun(Request& request, LaneMask lanes, const ArrayName& array, std::int64_t array_bytes,
                    std::int64_t offset) {
  constexpr std::int64_t unnoticed_bytes = 1 << 18;
  const Issue& issue = request.issue;
  issue.report({Code::out_of_bounds, issue.line(), request.loads() ? 0 : 1}, lanes, [&] {
    return access_finding(request, first_lane(lanes), overrun_text(array, array_bytes, offset, request.bytes), array);
  });
  request.load_zeros(lanes);
  if (offset < -unnoticed_bytes || offset > array_bytes + unnoticed_bytes) issue.end_launch(Ending::illegal_address);
}

void report_fatal(Request& request, LaneMask lanes, Code code, const std::string& what, const ArrayName& array,
                  HostCall freed_at) {
  const Issue& issue = request.issue;
  issue.report({code, issue.line(), request.loads() ? 0 : 1}, lanes, [&] {
    Finding finding = access_finding(request, first_lane(lanes), what, array);
    if (freed_at != no_call) finding.places.push_back({.call = freed_at, .note = "it is freed here"});
    return finding;
  });
  request.load_zeros(lanes);
  issue.end_launch(code == Code::misaligned ? Ending::misaligned_address : Ending::illegal_address);
}

void report_bad_global_address(Request& request, LaneMask lanes, const Region* intended) {
  const Address address = request.address(first_lane(lanes));
  const Region* near = request.issue.turn.grid.memory.region_near(address);
  const bool is_beside = near != nullptr && distance_to(*near, address) <= page_bytes;
  if (!is_beside && host_can_read(address, 1)) {
    report_fatal(request, lanes, Code::host_pointer,
                 "the host's memory, which a kernel cannot reach. Pass it memory from cudaMalloc or "
                 "cudaMallocManaged, and copy the data there.");
    return;
  }
  if (near == nullptr) near = intended;
  if (near == nullptr) {
    report_fatal(request, lanes, Code::out_of_bounds,
                 address < Address{1} << 32 ? "through a null pointer."
                                            : "at an address that no allocation holds. Check the pointer and "
                                              "the index.");
    return;
  }
  if (near->is_freed) {
    report_fatal(request, lanes, Code::freed, fmt::format("{} after it was freed.", name_of(*near).text),
                 name_of(*near), near->freed_at);
    return;
  }
  report_overrun(request, lanes, name_of(*near), near->bytes, static_cast<std::int64_t>(address - near->address));
}

void report_undefined(const Issue& issue, LaneMask lanes, OriginId origin, std::string_view use) {
  const Origin& load = issue.turn.block.origins.at(origin);
  issue.report({Code::uninitialised, load.line}, lanes, [&] {
    const std::string cause =
        load.is_variable()
            ? "A variable is used before it has been given a value. A sum, for one, must start at 0."
            : fmt::format("A part of {} is read before anything has been written there.", load.array.text);
    Finding finding{.text = fmt::format("{} That value {} in {}.", cause, use, issue.thread_name(first_lane(lanes))),
                    .places = {issue.turn.grid.place(load.line, "it is read here")},
                    .allocation = load.array.allocation};
    if (issue.line() != load.line) finding.places.push_back(issue.place(fmt::format("it {} here", use)));
    return finding;
  });
}

void require_defined(const Issue& issue, RowIndex row, std::string_view use) {
  const LaneMask lanes = issue.frame.undefined.lanes(row) & issue.lanes;
  if (lanes != 0) report_undefined(issue, lanes, issue.frame.undefined.origin(row, first_lane(lanes)), use);
}

void report_race(const Race& race, ptx::Space space, const WorkLog& works, FaultLog& faults, Moment moment,
                 const std::function<std::pair<ArrayName, std::int64_t>()>& locate) {
  const bool across_streams = race.distance == Distance::other_stream;
  const LoggedWork& later = works.present();
  const LoggedWork& earlier = across_streams ? works.work_of(race.earlier) : later;
  const int later_line = later.layout.line(race.later);
  const int earlier_line = earlier.layout.line(race.earlier);
  const FaultLog::Key key = across_streams ? FaultLog::Key{Code::race, later_line, no_call - 1 - earlier.call}
                                           : FaultLog::Key{Code::race, std::max(later_line, earlier_line),
                                                           std::min(later_line, earlier_line)};
  const auto describe = [&] {
    const auto [array, offset] = locate();
    const std::string second = actor_of(later, race.later, across_streams);
    const std::string first = actor_of(earlier, race.earlier, across_streams);
    const std::string_view second_verb = verb_of(kind_of(race.later));
    const std::string_view first_verb = verb_of(kind_of(race.earlier));
    Finding finding{.text = fmt::format("At byte {} of {}, {} {} what {} {}, and nothing orders the two. {}",
                                        fmt::group_digits(offset), array.text, second, second_verb, first, first_verb,
                                        advice_for(race.distance, later_line == earlier_line)),
                    .places = {later.place(later_line, fmt::format("{} {} here", second, second_verb)),
                               earlier.place(earlier_line, fmt::format("{} {} here", first, first_verb))},
                    .allocation = array.allocation};
    const bool is_shared = space == ptx::Space::shared;
    const std::int64_t byte = is_shared ? race.offset : offset;
    if (later.lines != nullptr) finding.places[0].site = site_of(later, race.later, byte, is_shared);
    if (!across_streams) finding.places[1].site = site_of(earlier, race.earlier, byte, is_shared);
    return finding;
  };
  // The farthest pair of threads is told of, since what would order them orders the nearer ones too.
  faults.add(key, moment, 1, describe, static_cast<int>(race.distance));
}

}  // namespace warpscope::simulator
