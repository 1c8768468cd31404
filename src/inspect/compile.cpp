#include "inspect/compile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "inspect/build_cache.hpp"
#include "inspect/user_files.hpp"
#include "user_code/compile/log.hpp"
#include "user_code/compile/nvcc.hpp"

namespace warpscope::inspect {
namespace {

// Host code is not optimised, as with bare nvcc, so each call keeps its line. -g1 gives lines and nothing more.
std::vector<std::string> nvcc_flags(const Program& program, int compute_capability) {
  // The simulator needs no machine code. But only the assembler finds some errors, such as too much shared memory.
  const bool for_card = compute_capability != 0;
  std::vector<std::string> flags{
      "--std=" + program.standard,
      fmt::format("-gencode=arch=compute_75,code=[sm_{},compute_75]", for_card ? compute_capability : 75),
      "--extended-lambda",
      "--expt-relaxed-constexpr",
      "--generate-line-info",
      "--no-compress",
      "-Xcompiler=-g1,-fPIE"};
  if (!for_card) flags.emplace_back("-Xptxas=-O0");
  return flags;
}

// A text is compiled in the build folder, but includes headers from where its file would be.
std::vector<std::string> folders_of_texts(const Program& program) {
  std::vector<std::string> folders;
  folders.reserve(program.texts.size());
  for (const auto& [name, text] : program.texts) folders.push_back(std::filesystem::absolute(name).parent_path());
  return folders;
}

// nvcc splits its own -I and -D at commas and hands them to a shell, so these go straight to the preprocessor.
std::string preprocessor_flags(const Program& program, int compute_capability) {
  std::vector<std::string> flags;
  if (compute_capability == 0) flags = {"-D", simulator_macro};
  for (const std::string& folder : folders_of_texts(program)) flags.insert(flags.end(), {"-iquote", folder});
  for (const std::string& folder : program.include_folders) flags.insert(flags.end(), {"-I", folder});
  for (const std::string& definition : program.definitions) flags.insert(flags.end(), {"-D", definition});
  return response_file(flags);
}

// Whether nvcc and its shell take this name as it is.
bool is_plain_name(const std::string& file) {
  return !file.starts_with('-') &&
         std::ranges::all_of(std::filesystem::absolute(file).native(), [](unsigned char letter) {
           return std::isalnum(letter) != 0 ||
                  std::string_view("/._+- ").find(static_cast<char>(letter)) != std::string_view::npos;
         });
}

std::string include_line(const std::string& file) {
  return fmt::format("#include \"{}\"\n", std::filesystem::absolute(file).string());
}

// The source's text under its own name, if the program has that, and else a line that includes its file.
std::string text_for(const Program& program, const std::string& file) {
  if (!program.texts.contains(file)) return include_line(file);
  std::ostringstream text;
  text << "#line 1 " << std::quoted(std::filesystem::absolute(file).string()) << '\n'
       << program.texts.at(file) << "\n\n";
  return text.str();
}

// The file to hand to nvcc: the user's own if that will do, and else one that includes the user's.
std::string source_of(const Unit& unit, const Program& program, const std::string& stem,
                      user_code::BuildFolder& folder) {
  const std::string& first = unit.files.front();
  if (unit.files.size() == 1 && unit.submission == Unit::Submission::apart && is_plain_name(first) &&
      !program.texts.contains(first))
    return first;
  std::string text;
  if (unit.submission != Unit::Submission::apart) {
    const std::string header =
        folder.add(stem + "-submission.cuh", "#pragma once\n#define main main_of_submission\n" +
                                                 include_line(program.submission) + "#undef main\n");
    text = fmt::format("#define {} \"{}\"\n", submission_macro, header);
    if (unit.submission == Unit::Submission::first) text += include_line(header);
  }
  for (const std::string& file : unit.files) text += text_for(program, file);
  return folder.add(stem + ".cu", text);
}

const char* nvcc_name_of(Language language) {
  if (language == Language::cuda) return "cu";
  return language == Language::cpp ? "c++" : "c";
}

// The files that a rule for `make` lists, except those that the build made. nvcc writes one on each line.
std::vector<std::string> prerequisites(std::string_view rule, const std::filesystem::path& build_folder) {
  std::vector<std::string> files;
  rule.remove_prefix(std::min(rule.find(" : ") + 3, rule.size()));
  for (std::string_view line : user_code::lines_of(rule)) {
    if (line.ends_with(" \\")) line.remove_suffix(2);
    std::string file(trim(line));
    for (std::size_t at = 0; (at = file.find("\\ ", at)) != std::string::npos;) file.erase(at, 1);
    if (!file.empty() && !is_under(file, build_folder)) files.push_back(file);
  }
  return files;
}

}  // namespace

Compiled Compiler::compile(const Unit& unit, const std::stop_token& stop) {
  const std::string stem = fmt::format("unit-{}", units_begun++);
  std::vector<std::string> arguments = nvcc_flags(program, compute_capability);
  const std::string preprocessing = preprocessor_flags(program, compute_capability);

  Digest digest;
  for (const std::string& part : {toolchain.identity, preprocessing, std::filesystem::current_path().string(),
                                  unit.submission == Unit::Submission::apart ? "" : program.submission})
    digest.add(part);
  for (const std::string& argument : arguments) digest.add(argument);
  for (const std::string& file : unit.files) digest.add(file + text_for(program, file));
  digest.add(static_cast<int>(unit.submission));
  BuildCache::Recipe recipe{std::move(digest).finish(), folders_of_texts(program), library_folders};
  std::ranges::copy(program.include_folders, std::back_inserter(recipe.include_folders));
  const BuildCache cache;
  if (const auto entry = cache.find(recipe)) return {folder.add(stem + ".o", entry->object), entry->log};

  // The PTX is kept, since the assembler's errors name its lines.
  const std::string object = folder / (stem + ".o");
  std::filesystem::create_directory(folder / stem);
  arguments.insert(arguments.end(),
                   {"-Xcompiler=@" + folder.add(stem + ".flags", preprocessing), "--keep", "--keep-dir", folder / stem,
                    "-MD", "-MF", folder / (stem + ".d"), "-c", "-o", object, "-x",
                    nvcc_name_of(language_of(unit.files.front())), source_of(unit, program, stem, folder)});
  const auto began = std::filesystem::file_time_type::clock::now();
  const user_code::ToolResult nvcc = user_code::run_nvcc(folder, arguments, stop);
  if (!nvcc.succeeded()) return {.log = nvcc.log};
  std::vector<std::string> read = prerequisites(user_code::contents_of(folder / (stem + ".d")), folder.path());
  for (const std::string& file : unit.files) {
    const auto text = program.texts.find(file);
    if (text == program.texts.end()) continue;
    // The object may depend on the absence of a header, which the cache cannot follow.
    if (text->second.find("__has_include") != std::string::npos) return {object, nvcc.log};
    // nvcc lists a text's name even if no such file exists, as for a lesson. The recipe has the text itself.
    if (std::error_code unreadable; !std::filesystem::exists(file, unreadable))
      std::erase(read, std::filesystem::absolute(file).string());
  }
  cache.store(recipe, read, began, {user_code::contents_of(object), nvcc.log});
  return {object, nvcc.log};
}

std::string response_file(const std::vector<std::string>& arguments) {
  std::string text;
  for (const std::string& argument : arguments) {
    text += '"';
    for (const char letter : argument)
      text += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    text += "\"\n";
  }
  return text;
}

}  // namespace warpscope::inspect
