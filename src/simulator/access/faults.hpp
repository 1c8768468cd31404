#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "simulator/access/request.hpp"

// Puts the faults of memory accesses into a learner's words. These functions are kept out of line, since the accesses
// are compiled with all that they call.
namespace warpscope::simulator {

[[gnu::cold, gnu::noinline]] ArrayName name_of(const Region& region);
[[gnu::cold, gnu::noinline]] ArrayName name_of(const SharedVariable& variable);

// These two leave the lanes' accesses undone. The first lane is the one that the finding tells of.

// `offset` counts from the array's start. A card lets a small overrun pass, so the launch goes on after one.
[[gnu::cold, gnu::noinline]] void report_overrun(Request& request, LaneMask lanes, const ArrayName& array,
                                                 std::int64_t array_bytes, std::int64_t offset);
// An access that ends the launch. `what` completes "Thread 0 of block 0 reads ".
[[gnu::cold, gnu::noinline]] void report_fatal(Request& request, LaneMask lanes, Code code, const std::string& what,
                                               const ArrayName& array = {}, HostCall freed_at = no_call);

// Reports an address that no allocation holds. `intended` is an array that the request's other lanes use, or null.
[[gnu::cold, gnu::noinline]] void report_bad_global_address(Request& request, LaneMask lanes, const Region* intended);

// `use` completes "That value ", as in "decides a branch".
[[gnu::cold, gnu::noinline]] void report_undefined(const Issue& issue, LaneMask lanes, OriginId origin,
                                                   std::string_view use);
// Reports the lanes whose row has undefined bits, if there are any.
void require_defined(const Issue& issue, RowIndex row, std::string_view use);

// `locate` gives the array, and the offset in it of the bytes.
[[gnu::cold, gnu::noinline]] void report_race(const Race& race, ptx::Space space, const WorkLog& works,
                                              FaultLog& faults, Moment moment,
                                              const std::function<std::pair<ArrayName, std::int64_t>()>& locate);

}  // namespace warpscope::simulator
