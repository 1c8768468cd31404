#include "core/files/destination.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "core/text.hpp"

namespace warpscope {
namespace {

// The device and inode of a file that exists.
std::optional<std::pair<dev_t, ino_t>> identity_of(const Destination& destination) {
  struct stat facts{};
  const int status =
      destination.descriptor ? fstat(*destination.descriptor, &facts) : stat(destination.file.c_str(), &facts);
  if (status != 0) return std::nullopt;
  return std::pair(facts.st_dev, facts.st_ino);
}

}  // namespace

// The links are followed one at a time, because canonical() stops at one that dangles and sees through /proc/self/fd.
Destination destination_of(const std::filesystem::path& name) {
  namespace fs = std::filesystem;
  if (name == "-") return {.descriptor = STDOUT_FILENO};
  constexpr int most_links = 40;  // as in Linux
  std::error_code failed;
  const fs::path open_streams = fs::canonical("/proc/self/fd", failed);
  fs::path file = fs::absolute(name, failed);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(file.parent_path(), failed);
    if (failed) break;
    if (const auto number = parse_integer(file.filename().string()); number && folder == open_streams)
      return {.descriptor = static_cast<int>(*number)};
    file = folder / file.filename();
    const fs::path target = fs::read_symlink(file, failed);
    if (failed) break;
    file = folder / target;
  }
  return {.file = file};
}

bool same_destination(const std::filesystem::path& first, const std::filesystem::path& second) {
  const Destination one = destination_of(first);
  const Destination other = destination_of(second);
  const auto identity = identity_of(one);
  if (!identity) return one.file == other.file && one.descriptor == other.descriptor;
  return identity == identity_of(other) && identity != identity_of({.file = "/dev/null"});
}

}  // namespace warpscope
