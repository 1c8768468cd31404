#include "user_code/compile/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <future>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/text_compiler.hpp"
#include "user_code/compile/bounds_check.hpp"
#include "user_code/compile/glue.hpp"
#include "user_code/compile/messages.hpp"
#include "user_code/compile/nvcc.hpp"

namespace warpscope::user_code {
namespace {

// What one compiler made of the user's text with its glue.
struct Compilation {
  gpu::Compiled compiled;
  std::vector<LogEntry> entries;

  [[nodiscard]] bool failed() const { return compiled.cubin.code.empty(); }
  [[nodiscard]] std::set<int> error_lines() const {
    std::set<int> lines;
    for (const LogEntry& entry : entries) {
      if (entry.message.error && !entry.is_in_glue()) lines.insert(entry.message.line);
    }
    return lines;
  }
};

// The include folders that the PTX in `code` has lines from, and NVRTC's own header. Those are taken to be libraries'.
std::vector<std::string> library_folders_in(std::string_view code) {
  constexpr std::string_view directive = "\t.file\t";
  constexpr std::string_view include = "/include/";
  std::set<std::string> folders;
  for (std::size_t at = 0; (at = code.find(directive, at)) != std::string_view::npos; at += directive.size()) {
    std::string_view path = code.substr(at, code.find('\n', at) - at);
    path.remove_prefix(path.find('"') + 1);
    path = path.substr(0, path.find('"'));
    if (path.ends_with("__nv_nvrtc_builtin_header.h")) folders.emplace(path);
    const std::size_t end = path.rfind(include);
    if (end != std::string_view::npos && path.find(user_part) == std::string_view::npos)
      folders.emplace(path.substr(0, end + include.size() - 1));
  }
  return {folders.begin(), folders.end()};
}

class KernelCompiler {
 public:
  KernelCompiler(const Contract& contract, const Source& source, const gpu::Probe& probe, std::stop_token stop)
      : contract_(contract),
        source_(source),
        has_card_(probe.device.has_value()),
        capability_(probe.device ? probe.device->compute_capability : oldest_capability),
        stop_(std::move(stop)) {}

  // NVRTC is tried first, since it is ten times as quick as nvcc and is always there.
  [[nodiscard]] Build device_code() const {
    Compilation best = compile(device_glue(contract_), [this](gpu::KernelText text) {
      text.headers = stand_in_headers();
      if (!source_.folder.empty()) text.options.push_back("--include-path=" + source_.folder.string());
      text.options.emplace_back("--include-path=.");
      return gpu::compile_text(text, capability_);
    });
    if (best.failed() && !best.error_lines().empty()) best = retry_with_nvcc(std::move(best));

    Build result = with_messages(best, false);
    if (best.failed()) return result;
    const gpu::Compiled& compiled = best.compiled;
    result.binary = {compiled.cubin.code, compiled.cubin.symbol, with_bounds_checks(compiled.ptx), compiled.ptx};
    result.simulated = {.code = compiled.ptx,
                        .symbol = compiled.cubin.symbol,
                        .ptx = compiled.ptx,
                        .settings = {.library_folders = library_folders_in(compiled.ptx)}};
    for (const std::string& declaration : declarations_in(contract_.parameters))
      result.simulated.parameter_names.push_back(name_declared_by(declaration));
    return result;
  }

  // CUB tunes its host code and its kernels for one architecture, so the card and the simulator each need a library.
  [[nodiscard]] Build host_code() const {
    auto for_card = std::async(has_card_ ? std::launch::async : std::launch::deferred, [this] {
      return compile(host_glue(contract_), [this](const gpu::KernelText& text) {
        return build_library(text, source_.folder, capability_, stop_);
      });
    });
    const Compilation simulated = compile(host_glue(contract_), [this](const gpu::KernelText& text) {
      return build_simulated_library(text, source_.folder, stop_);
    });
    const Compilation main = has_card_ ? for_card.get() : simulated;

    Build result = with_messages(main, true);
    if (main.failed()) return result;
    if (has_card_) result.binary = {.code = main.compiled.cubin.code, .ptx = main.compiled.ptx};
    const std::string& library = simulated.compiled.cubin.code;
    result.simulated = {.code = library,
                        .ptx = simulated.compiled.ptx,
                        .settings = {.cudart = find_cudart(stop_), .library_folders = library_folders_in(library)}};
    return result;
  }

 private:
  using Tool = std::function<gpu::Compiled(gpu::KernelText)>;

  [[nodiscard]] Compilation compile(const std::string& glue, const Tool& tool) const {
    Compilation result{tool({.file = user_part, .text = source_.text + '\n' + glue, .kernel = contract_.kernel})};
    result.entries = entries_in(result.compiled.log);
    // An unclosed bracket in the user's text causes errors in the glue that follows it. So before an error in the glue
    // is reported as a missing definition, the text is compiled without the glue.
    if (result.failed() && std::ranges::none_of(result.entries, &LogEntry::is_users_error)) {
      const std::string log = tool({.file = user_part, .text = source_.text + '\n'}).log;
      const std::vector<LogEntry> alone = entries_in(log);
      if (log.find("At end of source") != std::string::npos || std::ranges::any_of(alone, &LogEntry::is_users_error))
        result.entries = alone;
    }
    return result;
  }

  // NVRTC has no standard library and takes no host code. If both compilers fail, this returns the errors of the one
  // that has no false ones: nvcc's, unless it has all of NVRTC's too. NVRTC alone lets a function go without
  // __device__.
  [[nodiscard]] Compilation retry_with_nvcc(Compilation nvrtc) const {
    try {
      Compilation nvcc = compile(device_glue(contract_), [this](const gpu::KernelText& text) {
        return build_cubin(text, source_.folder, capability_, stop_);
      });
      const bool stopped_early = nvrtc.compiled.log.find("catastrophic error") != std::string::npos;
      if (!nvcc.failed() || stopped_early || !std::ranges::includes(nvcc.error_lines(), nvrtc.error_lines()))
        return nvcc;
    } catch (const MachineError&) {
      // With no nvcc, a mistake in a plain kernel should still get its message.
      if (seems_to_need_nvcc(nvrtc.compiled.log)) throw;
    }
    return nvrtc;
  }

  [[nodiscard]] bool seems_to_need_nvcc(std::string_view nvrtc_log) const {
    const auto quotes = [&](std::string_view code) { return nvrtc_log.find(code) != std::string_view::npos; };
    return quotes("#include <") || quotes("<<<") || is_whole_program(source_.text);
  }

  [[nodiscard]] Build with_messages(const Compilation& compilation, bool is_host) const {
    Build result{.messages = messages_of(compilation.entries, contract_, source_, is_host), .source = source_.text};
    if (compilation.failed() && std::ranges::none_of(result.messages, &Message::error))
      result.messages.insert(result.messages.begin(),
                             {1, true, one_line(trim(compilation.compiled.log)).substr(0, 400)});
    return result;
  }

  const Contract& contract_;
  const Source& source_;
  bool has_card_;
  int capability_;
  std::stop_token stop_;
};

}  // namespace

std::string Message::spell_out(const std::string& file) const {
  return one_line(fmt::format("{}:{}: {}: {}", file, line, error ? "error" : "warning", text));
}

Build build(const Contract& contract, const Source& source, const gpu::Probe& probe, const std::stop_token& stop) {
  const bool host_code = is_host_code(contract, source.text);
  if (is_whole_program(source.text) && !is_written_for(contract, source.text)) {
    return {
        .messages = {{line_with(source.text, "main"), true,
                      fmt::format("this is a whole program, and does not define {}; run it with `warpscope inspect`",
                                  host_code ? contract.host_function() : contract.kernel)}}};
  }
  const KernelCompiler compiler(contract, source, probe, stop);
  if (!host_code) return compiler.device_code();
  Build as_host_code = compiler.host_code();
  if (!as_host_code.failed() || line_with(source.text, "configure") == 0) return as_host_code;
  // The host function's name may be only in disabled code, or belong to a helper of a leftover main.
  Build as_kernel = compiler.device_code();
  return std::move(as_kernel.failed() ? as_host_code : as_kernel);
}

}  // namespace warpscope::user_code
