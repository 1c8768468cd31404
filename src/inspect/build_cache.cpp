// For each recipe, the folder has the list of the files that were last read. The present state of those files then
// gives the name of an entry.

#include "inspect/build_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/digest.hpp"
#include "core/files/output_file.hpp"
#include "inspect/user_files.hpp"
#include "user_code/compile/build_folder.hpp"
#include "user_code/compile/log.hpp"

namespace warpscope::inspect {
namespace {

constexpr std::size_t checksum_length = 64;

std::string checksum_of(std::string_view bytes) {
  Digest digest;
  digest.add(bytes);
  return std::move(digest).finish();
}

bool is_library_header(const std::string& file, const BuildCache::Recipe& recipe) {
  return std::ranges::any_of(recipe.library_folders, [&](const std::string& folder) { return is_under(file, folder); });
}

// A new file in a folder that the compiler searches can take the place of a header that it found elsewhere. We do not
// know how each #include spelt its name, so this adds every file there whose name is the end of a header's path.
void add_namesakes(Digest& digest, const std::filesystem::path& folder, const std::vector<std::string>& files) {
  std::error_code unreadable;
  std::set<std::string, std::less<>> entries{".", ".."};
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", unreadable))
    entries.insert(entry.path().filename());
  for (const std::string& file : files) {
    for (std::string_view ending = file; !ending.empty();) {
      const std::string_view first_part = ending.substr(0, ending.find('/'));
      if (entries.contains(first_part) && std::filesystem::is_regular_file(folder / ending, unreadable))
        digest.add((folder / ending).native());
      ending.remove_prefix(std::min(first_part.size() + 1, ending.size()));
    }
  }
}

std::string entry_name(const BuildCache::Recipe& recipe, const std::vector<std::string>& files) {
  Digest digest;
  digest.add(recipe.digest);
  std::set<std::filesystem::path> searched(recipe.include_folders.begin(), recipe.include_folders.end());
  for (const std::string& file : files) {
    digest.add(file);
    digest.add(user_code::contents_of(file));
    if (!is_library_header(file, recipe)) searched.insert(std::filesystem::path(file).parent_path());
  }
  for (const std::filesystem::path& folder : searched) add_namesakes(digest, folder, files);
  return std::move(digest).finish() + ".object";
}

}  // namespace

std::filesystem::path usual_cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && cache[0] == '/')
    return std::filesystem::path(cache) / "warpscope/programs";
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::filesystem::path(home) / ".cache/warpscope/programs" : "";
}

std::optional<BuildCache::Entry> BuildCache::find(const Recipe& recipe) const {
  const std::optional<std::string> list = read(recipe.digest + ".files");
  if (!list) return std::nullopt;
  const std::vector<std::string_view> files = user_code::lines_of(*list);
  const std::optional<std::string> bytes = read(entry_name(recipe, {files.begin(), files.end()}));
  if (!bytes) return std::nullopt;
  const std::size_t log_length = bytes->find('\0');
  return Entry{bytes->substr(log_length + 1), bytes->substr(0, log_length)};
}

void BuildCache::store(const Recipe& recipe, const std::vector<std::string>& files,
                       std::filesystem::file_time_type began, const Entry& entry) const try {
  if (folder_.empty() || files.empty()) return;
  const std::string name = entry_name(recipe, files);
  for (const std::string& file : files) {
    // The object may be of an earlier text, or may depend on the absence of a file that we do not know of.
    if (std::filesystem::last_write_time(file) > began) return;
    if (!is_library_header(file, recipe) && user_code::contents_of(file).find("__has_include") != std::string::npos)
      return;
  }
  std::filesystem::create_directories(folder_);
  write(name, entry.log.substr(0, entry.log.find('\0')) + '\0' + entry.object);
  write(recipe.digest + ".files", fmt::to_string(fmt::join(files, "\n")));
  make_room();
} catch (const std::runtime_error&) {
  return;  // the next build compiles it again
}

std::optional<std::string> BuildCache::read(const std::string& name) const {
  if (folder_.empty()) return std::nullopt;
  std::string bytes = user_code::contents_of(folder_ / name);
  const std::string checksum = bytes.substr(0, checksum_length);
  bytes.erase(0, checksum_length);
  if (checksum_of(bytes) != checksum) return std::nullopt;
  std::error_code read_only;
  std::filesystem::last_write_time(folder_ / name, std::filesystem::file_time_type::clock::now(), read_only);
  return bytes;
}

void BuildCache::write(const std::string& name, const std::string& bytes) const {
  OutputFile file(folder_ / name);
  file.write(checksum_of(bytes));
  file.write(bytes);
  file.commit();
  // The file system's own clock is coarser, and would not keep the order of uses.
  std::filesystem::last_write_time(folder_ / name, std::filesystem::file_time_type::clock::now());
}

void BuildCache::make_room() const {
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> by_use;
  std::error_code gone;  // another process may be making room too
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    by_use.emplace_back(entry.last_write_time(gone), entry.path());
  std::ranges::sort(by_use, std::greater{});
  std::uintmax_t kept_bytes = 0;
  for (const auto& [time, file] : by_use) {
    const std::uintmax_t bytes = std::filesystem::file_size(file, gone);
    if (!gone) kept_bytes += bytes;
    if (kept_bytes > most_bytes_) std::filesystem::remove(file, gone);
  }
}

}  // namespace warpscope::inspect
