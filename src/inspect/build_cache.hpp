#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpscope::inspect {

// $XDG_CACHE_HOME/warpscope/programs, by default under ~/.cache. It is empty if the user has no home.
std::filesystem::path usual_cache_folder();

// Keeps compiled objects, so that an unchanged file is not compiled again. Any number of processes may share a folder.
// A cache that is damaged or cannot be written merely misses.
class BuildCache {
 public:
  struct Entry {
    std::string object;
    std::string log;  // the compiler's warnings
  };

  // All that goes into a compilation, apart from the files that it reads.
  struct Recipe {
    std::string digest;  // of the compiler, its flags, and the names of the sources
    std::vector<std::string> include_folders;
    std::vector<std::string> library_folders;
  };

  explicit BuildCache(std::filesystem::path folder = usual_cache_folder(), std::uintmax_t most_bytes = 1 << 30)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  // Nothing unless the compiler would read the same files, with the same bytes, as it did for a stored entry.
  [[nodiscard]] std::optional<Entry> find(const Recipe& recipe) const;

  // `files` are the sources and headers that the compiler read, from the time `began` on. The entries that were used
  // longest ago make room.
  void store(const Recipe& recipe, const std::vector<std::string>& files, std::filesystem::file_time_type began,
             const Entry& entry) const;

 private:
  [[nodiscard]] std::optional<std::string> read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  void make_room() const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

}  // namespace warpscope::inspect
