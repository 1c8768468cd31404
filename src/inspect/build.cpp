// Each file is compiled by itself, as nvcc does it. If that fails because the files need each other's device code, the
// CUDA files are compiled again as one text.

#include "inspect/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <span>

#include "core/host.hpp"
#include "core/text.hpp"
#include "inspect/compile.hpp"
#include "user_code/compile/log.hpp"
#include "user_code/compile/nvcc.hpp"

namespace warpscope::inspect {
namespace {

bool is_cuda(const std::string& file) { return language_of(file) == Language::cuda; }

bool includes_submission(const std::string& file) {
  static const std::regex directive(fmt::format(R"(#\s*include\s+{}\b)", submission_macro));
  const std::string text = user_code::contents_of(file);
  return std::ranges::any_of(user_code::lines_of(text), [](std::string_view line) {
    return std::regex_search(std::string(trim(line)), directive, std::regex_constants::match_continuous);
  });
}

// A unit for each file. A submission that the harness does not include comes last.
std::vector<Unit> separate_units(const Program& program) {
  std::vector<Unit> units;
  bool submission_is_apart = !program.submission.empty();
  for (const std::string& source : program.sources) {
    units.push_back({{source}});
    if (program.submission.empty() || !includes_submission(source)) continue;
    units.back().submission = Unit::Submission::by_macro;
    submission_is_apart = false;
  }
  if (submission_is_apart) units.push_back({{program.submission}});
  return units;
}

// One unit for all the CUDA files. There are no units if that would change nothing.
std::vector<Unit> joined_units(const Program& program, const std::vector<Unit>& separate) {
  std::vector<Unit> units(1);
  Unit joined;
  for (const Unit& unit : separate) {
    if (!is_cuda(unit.files.front())) {
      units.push_back(unit);
    } else if (unit.files.front() == program.submission) {
      joined.submission = Unit::Submission::first;
    } else {
      joined.files.push_back(unit.files.front());
      joined.submission = std::max(joined.submission, unit.submission);
    }
  }
  if (joined.files.empty() || units.size() == separate.size()) return {};
  units.front() = joined;
  return units;
}

struct Attempt {
  enum class Result { built, compile_error, submission_error, link_error };

  Result result = Result::built;
  Diagnostics diagnostics;
};

class Builder {
 public:
  Builder(Build& build, const Program& program, const Toolchain& toolchain, const Options& options,
          std::stop_token stop)
      : build_(build),
        compiler_{program, toolchain, build.files.library_folders(),
                  options.card ? options.card->compute_capability : 0, build.folder},
        stop_(std::move(stop)) {}

  // Leaves the program at `executable`, if it builds.
  Attempt attempt(const std::vector<Unit>& units, const std::string& executable) {
    std::vector<Compiled> compiled(units.size());
    parallel_ranges(std::ssize(units), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) compiled[i] = compiler_.compile(units[i], stop_);
    });
    const bool has_submission = units.back().files.front() == compiler_.program.submission;

    Attempt attempt;
    std::vector<std::string> objects;
    for (const Compiled& each : compiled) {
      attempt.diagnostics.read_compiler_log(each.log, build_.files);
      objects.push_back(each.object);
      if (!each.object.empty()) continue;
      const bool is_submission = has_submission && &each == &compiled.back();
      fail(attempt, is_submission ? Attempt::Result::submission_error : Attempt::Result::compile_error, each.log);
    }
    if (attempt.result != Attempt::Result::built) return attempt;

    const bool submission_is_unused = has_submission && !fit_submission(objects);
    const user_code::ToolResult linker = link(objects, executable);
    if (!linker.succeeded()) {
      attempt.diagnostics.read_linker_log(linker.log, build_.files);
      fail(attempt, Attempt::Result::link_error, linker.log);
    } else if (submission_is_unused) {
      fail(attempt, Attempt::Result::submission_error,
           fmt::format("the harness uses nothing that the submission defines; it should only declare the function that "
                       "is asked for, or #include {}",
                       submission_macro));
    }
    return attempt;
  }

 private:
  // `reason` is for a failure that no diagnostic explains.
  static void fail(Attempt& attempt, Attempt::Result result, std::string_view reason) {
    attempt.result = result;
    if (attempt.diagnostics.has_error() || !attempt.diagnostics.unsupported.empty()) return;
    attempt.diagnostics.add_error(
        {reason.empty() ? "the compiler was ended" : std::string(trim(reason).substr(0, 1000))});
  }

  // The objects' symbols whose type, as nm prints it, is among `types`.
  std::set<std::string> symbols_of(std::span<const std::string> objects, std::string_view types) {
    std::vector<std::string> command{compiler_.toolchain.nm, "--portability"};
    command.insert(command.end(), objects.begin(), objects.end());
    const std::string listing = build_.folder.run(command, stop_).log;
    std::set<std::string> symbols;
    for (const std::string_view line : user_code::lines_of(listing)) {
      const std::size_t space = line.find(' ');
      if (space < line.size() - 1 && types.find(line[space + 1]) != std::string_view::npos)
        symbols.emplace(line.substr(0, space));
    }
    return symbols;
  }

  // The last object is the submission. Of a name that both define, such as `main`, each side keeps its own. Returns
  // whether the harness uses anything of the submission's.
  bool fit_submission(std::span<const std::string> objects) {
    const std::span<const std::string> harness = objects.first(objects.size() - 1);
    const std::string taken = fmt::format("main\n{}\n", fmt::join(symbols_of(harness, "TDBR"), "\n"));
    const user_code::ToolResult objcopy = build_.folder.run(
        {compiler_.toolchain.objcopy, "--localize-symbols=" + build_.folder.add("taken", taken), objects.back()},
        stop_);
    if (!objcopy.succeeded()) throw MachineError("objcopy failed: " + objcopy.log);
    const std::set<std::string> offered = symbols_of(objects.last(1), "TDBRW");
    return std::ranges::any_of(symbols_of(harness, "U"),
                               [&](const std::string& name) { return offered.contains(name); });
  }

  // Linking is quick, so it is done for each run, and the cache holds nothing of the runtime. The runtime is reached
  // through a link in the build folder, since nvcc cannot take every path.
  user_code::ToolResult link(std::vector<std::string> arguments, const std::string& executable) {
    const std::filesystem::path& runtime = compiler_.toolchain.runtime;
    const std::string alias = build_.folder / runtime.filename();
    if (!std::filesystem::exists(alias)) std::filesystem::create_symlink(runtime, alias);
    arguments.insert(
        arguments.end(),
        {"--cudart=none", "--no-device-link", "-o", executable, "-lpthread", "-ldl", "-lrt", "-Xcompiler=-pie",
         fmt::format("-Xlinker=--no-as-needed,--allow-shlib-undefined,-rpath,{},{}", build_.folder / "", alias)});
    return user_code::run_nvcc(build_.folder, arguments, stop_);
  }

  Build& build_;
  Compiler compiler_;
  std::stop_token stop_;
};

// A harness may lean on its submission for more than a linker can give: a template, or even a declaration.
bool is_worth_joining(const Attempt& separate, const Program& program) {
  if (!separate.diagnostics.unsupported.empty()) return false;
  if (!separate.diagnostics.from_other_files.empty()) return true;
  return !program.submission.empty() &&
         (separate.result == Attempt::Result::compile_error || separate.result == Attempt::Result::link_error);
}

// Chooses the attempt that tells the user more, when the joined files did not build either.
Attempt explain_failure(Attempt separate, Attempt joined, const Program& program) {
  const std::vector<Note>& needed = separate.diagnostics.from_other_files;
  if (needed.empty()) return separate.result == Attempt::Result::link_error ? separate : joined;
  const bool has_own_error = std::ranges::any_of(separate.diagnostics.all, [](const Diagnostic& each) {
    return each.error && !each.text.starts_with("Unresolved extern");
  });
  if (has_own_error && program.submission.empty()) return separate;
  const bool files_clash = joined.result == Attempt::Result::compile_error &&
                           (joined.diagnostics.from_other_files.empty() || separate.result == Attempt::Result::built);
  if (files_clash && program.submission.empty()) {
    joined.diagnostics.unsupported.push_back(
        {fmt::format("separate compilation (-rdc, since {} is in another file)", needed.front().text),
         needed.front().place});
  }
  return joined;
}

}  // namespace

Build::Build(const Program& program, const Toolchain& toolchain, const Options& options, const std::stop_token& stop)
    : files(program, toolchain.header_folders, folder.path()),
      name(("." / std::filesystem::path(program.sources.front())).replace_extension()) {
  require_readable(program);
  const std::string path = folder / "program";

  Builder builder(*this, program, toolchain, options, stop);
  const std::vector<Unit> separate = separate_units(program);
  Attempt attempt = builder.attempt(separate, path);
  if (const std::vector<Unit> units = joined_units(program, separate);
      !units.empty() && is_worth_joining(attempt, program)) {
    Attempt joined = builder.attempt(units, path);
    attempt = joined.result == Attempt::Result::built ? std::move(joined)
                                                      : explain_failure(std::move(attempt), std::move(joined), program);
  }
  diagnostics = std::move(attempt.diagnostics);
  if (attempt.result == Attempt::Result::built) executable = path;
}

}  // namespace warpscope::inspect
