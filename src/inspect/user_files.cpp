#include "inspect/user_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/files/file_name.hpp"
#include "core/files/text_reader.hpp"
#include "user_code/compile/build_folder.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::inspect {
namespace {

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::canonical(path.empty() ? "." : path, absent);
}

void require_plain_path(const std::string& file) {
  if (std::filesystem::absolute(file).string().find_first_of("\"\n\r") != std::string::npos)
    throw BadInput(file + ": nvcc cannot take a path with a double quote or a line break in it; rename it");
}

void require_source(const std::string& file) {
  constexpr std::uintmax_t most_bytes = 64 << 20;
  language_of(file);
  std::error_code unreadable;
  const std::uintmax_t bytes = std::filesystem::file_size(file, unreadable);
  if (unreadable) throw BadInput(fmt::format("{}: cannot read it: {}; check the path", file, unreadable.message()));
  if (bytes > most_bytes) throw BadInput(file + ": a source file may have 64 MiB at most");
  require_plain_path(file);
  TextReader reader{std::filesystem::path(file)};
  for (int character = reader.get(); character != TextReader::end_of_file; character = reader.get()) {
    if (character == 0) throw reader.error("this is not UTF-8 text; save it as that");
  }
}

// Lines end as they do for a compiler: at LF, CRLF or a lone CR.
std::vector<std::string> read_lines(const std::string& file, const std::string& text) {
  TextReader reader(file, text);
  std::vector<std::string> lines(1);
  for (int character = reader.get(); character != TextReader::end_of_file; character = reader.get()) {
    if (character == '\n') {
      lines.emplace_back();
    } else {
      lines.back() += static_cast<char>(character == '\t' ? ' ' : character);
    }
  }
  return lines;
}

}  // namespace

Language language_of(const std::string& file) {
  const std::string extension = extension_of(file);
  if (extension == ".cu" || file.starts_with(user_code::builtin_prefix)) return Language::cuda;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") return Language::cpp;
  if (extension == ".c") return Language::c;
  const bool is_header = extension == ".h" || extension == ".hpp" || extension == ".cuh";
  throw BadInput(fmt::format("{} is not a .cu, .cpp or .c file; {}", quote(file),
                             is_header ? "leave headers out" : "the program's own arguments go after --"));
}

void require_readable(const Program& program) {
  for (const std::string& source : program.sources)
    (program.texts.contains(source) ? require_plain_path : require_source)(source);
  if (!program.submission.empty()) require_source(program.submission);
  for (const std::string& folder : program.include_folders) {
    if (std::error_code absent; !std::filesystem::is_directory(folder, absent))
      throw BadInput(fmt::format("-I {}: there is no such folder", folder));
  }
}

bool is_under(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() && path.native().starts_with((folder / "").native());
}

UserFiles::UserFiles(const Program& program, const std::vector<std::string>& header_folders,
                     const std::filesystem::path& build_folder)
    : sources_(program.sources), texts_(program.texts), build_folder_(real_path(build_folder)) {
  if (!program.submission.empty()) sources_.insert(sources_.begin(), program.submission);
  for (const std::string& source : sources_) own_folders_.push_back(std::filesystem::path(source).parent_path());
  own_folders_.insert(own_folders_.end(), program.include_folders.begin(), program.include_folders.end());
  own_folders_.emplace_back();

  for (const std::string& folder : header_folders) {
    const std::filesystem::path real = real_path(folder);
    // CPATH can put the user's own folder among the compiler's.
    if (std::ranges::any_of(sources_, [&](const std::string& file) { return is_under(real_path(file), real); }))
      continue;
    library_folders_.push_back(folder);
    if (real != folder && !real.empty()) library_folders_.push_back(real);
  }
}

const std::string& UserFiles::name_of(const std::string& path) {
  const auto [entry, is_new] = names_.try_emplace(path);
  if (is_new && !path.empty()) entry->second = find_name(path);
  return entry->second;
}

std::string UserFiles::find_name(const std::string& path) const {
  for (const auto& [name, text] : texts_) {
    if (std::filesystem::absolute(name).lexically_normal() == std::filesystem::path(path).lexically_normal())
      return name;
  }
  // The files that an earlier build made are gone, so they have no real path.
  const std::filesystem::path real = real_path(path);
  const auto holds_it = [&](const std::filesystem::path& folder) { return is_under(real, folder); };
  if (real.empty() || holds_it(build_folder_) || std::ranges::any_of(library_folders_, holds_it)) return {};
  for (const std::string& source : sources_) {
    if (real_path(source) == real) return source;
  }
  for (const std::filesystem::path& folder : own_folders_) {
    if (holds_it(real_path(folder))) return folder / real.lexically_relative(real_path(folder));
  }
  return real;
}

const std::vector<std::string>& UserFiles::lines_in(const std::string& name) {
  const auto [entry, is_new] = lines_.try_emplace(name);
  if (is_new) entry->second = read_lines(name, texts_.contains(name) ? texts_.at(name) : user_code::contents_of(name));
  return entry->second;
}

Place UserFiles::place(const std::string& path, int line) { return named_place(name_of(path), line); }

Place UserFiles::named_place(const std::string& name, int line) {
  constexpr std::size_t longest_quote = 400;
  if (name.empty() || line <= 0) return {};
  const std::vector<std::string>& lines = lines_in(name);
  if (line > std::ssize(lines)) return {name, line};
  return {name, line, std::string(trim(lines[line - 1]).substr(0, longest_quote))};
}

Place UserFiles::first_mention(const std::string& identifier) {
  if (identifier.empty()) return {};
  for (const std::string& source : sources_) {
    const int line = user_code::line_with(fmt::to_string(fmt::join(lines_in(source), "\n")), identifier);
    if (line != 0) return named_place(source, line);
  }
  return {};
}

}  // namespace warpscope::inspect
