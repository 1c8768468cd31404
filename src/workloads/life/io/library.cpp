#include "workloads/life/io/library.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "core/text.hpp"
#include "workloads/life/io/readers.hpp"
#include "workloads/life/model/embedded.hpp"

namespace warpscope::life {
namespace {

constexpr std::string_view folder = "assets/patterns/";

}  // namespace

std::vector<LibraryEntry> library() {
  std::map<std::string, LibraryEntry> by_title;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.name.starts_with(folder)) continue;
    TextReader reader(std::string(library_prefix) + std::filesystem::path(file.name).stem().string(), file.bytes);
    const Credits credits = credits_of(read_pattern(reader));
    by_title[lower_case(credits.name)] = {reader.name(), credits};
  }
  std::vector<LibraryEntry> entries;
  entries.reserve(by_title.size());
  for (auto& [title, entry] : by_title) entries.push_back(std::move(entry));
  return entries;
}

std::optional<std::string_view> library_text(std::string_view name) {
  if (!name.starts_with(library_prefix)) return std::nullopt;
  const EmbeddedFile* file = embedded_files().find(fmt::format("{}{}.rle", folder, name.substr(library_prefix.size())));
  return file != nullptr ? std::optional(file->bytes) : std::nullopt;
}

BadInput not_in_library(std::string_view name) {
  std::string names;
  for (const LibraryEntry& entry : library())
    names += (names.empty() ? "" : ", ") + entry.name.substr(library_prefix.size());
  return BadInput{fmt::format("the library has no {}; follow {} with one of {}", quote(name), library_prefix, names)};
}

}  // namespace warpscope::life
