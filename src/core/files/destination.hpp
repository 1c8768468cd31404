#pragma once

#include <filesystem>
#include <optional>

namespace warpscope {

// Where the bytes that are written to a name end up, once every link is followed.
struct Destination {
  // Set if the name stands for a stream that this process already has open: `-`, /dev/stdout or /dev/fd/3. Opening such
  // a name again would truncate the file that the shell has redirected the stream to.
  std::optional<int> descriptor;

  // The file's absolute path, which need not exist yet.
  std::filesystem::path file;
};

Destination destination_of(const std::filesystem::path& name);

// Whether two names lead to one file, by any path, symbolic link, hard link or redirection. /dev/null never counts.
bool same_destination(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace warpscope
