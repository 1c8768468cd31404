#include "core/host_memory.hpp"

#include <malloc.h>
#include <oneapi/tbb/global_control.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <memory>
#include <optional>
#include <sstream>
#include <string>

namespace warpscope {
namespace {

// The number after the word `key`, in a file that has one word and one number on each line.
std::optional<double> keyed_number(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string word;
    if (double number = 0; words >> word && word == key && words >> number) return number;
  }
  return std::nullopt;
}

// Empty if the file is absent, or says "max".
std::optional<double> sole_number(const std::filesystem::path& path) {
  double number = 0;
  return std::ifstream(path) >> number ? std::optional(number) : std::nullopt;
}

// What the two versions of cgroups call the same things.
struct CgroupNames {
  const char* mount;
  const char* limit;
  const char* usage;
  std::string statistics_prefix;
};

double room_in_cgroup(const std::filesystem::path& folder, const CgroupNames& names) {
  const std::optional<double> limit = sole_number(folder / names.limit);
  if (!limit) return HUGE_VAL;
  double room = *limit - sole_number(folder / names.usage).value_or(0);
  // The usage includes cached files, which the kernel drops before it ends a process.
  for (const char* cache : {"active_file", "inactive_file"})
    room += keyed_number(folder / "memory.stat", names.statistics_prefix + cache).value_or(0);
  return room;
}

// A limit may be on any group from the process's own up to the root: a batch system puts it on the job, and a container
// sees its own group as the root.
double room_in_cgroups(const std::filesystem::path& root) {
  double room = HUGE_VAL;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
    const CgroupNames names = controllers.empty() ? CgroupNames{"sys/fs/cgroup", "memory.max", "memory.current", ""}
                                                  : CgroupNames{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                                                "memory.usage_in_bytes", "total_"};
    std::filesystem::path folder = root / names.mount;
    room = std::min(room, room_in_cgroup(folder, names));
    for (const std::filesystem::path& part : std::filesystem::path(group).relative_path())
      room = std::min(room, room_in_cgroup(folder /= part, names));
  }
  return room;
}

// `used` is the line of /proc/self/status that counts against the limit.
double room_under_ulimit(int resource, std::string_view used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return static_cast<double>(limit.rlim_cur) - 1024 * keyed_number("/proc/self/status", used).value_or(0);
}

double room_under_ulimits() {
  return std::min(room_under_ulimit(RLIMIT_AS, "VmSize:"), room_under_ulimit(RLIMIT_DATA, "VmData:"));
}

}  // namespace

double free_host_bytes_under(const std::filesystem::path& root) {
  const double available = 1024 * keyed_number(root / "proc/meminfo", "MemAvailable:").value_or(HUGE_VAL);
  return std::min(available, room_in_cgroups(root));
}

double free_host_bytes() { return std::max(0.0, std::min(free_host_bytes_under("/"), room_under_ulimits())); }

void fit_threads_to_ulimit() {
  using Control = tbb::global_control;
  const double room = room_under_ulimits();
  if (std::isinf(room)) return;
  mallopt(M_ARENA_MAX, 1);
  const double stacks = room / 8 / static_cast<double>(Control::active_value(Control::thread_stack_size));
  const auto usual = static_cast<double>(Control::active_value(Control::max_allowed_parallelism));
  static const Control limit(Control::max_allowed_parallelism,
                             static_cast<std::size_t>(std::clamp(stacks, 1.0, usual)));
}

void limit_threads(int threads) {
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
}

void prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (std::align(huge_page, huge_page, block, bytes) != nullptr)
    madvise(block, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace warpscope
