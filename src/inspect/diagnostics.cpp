#include "inspect/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/text.hpp"
#include "inspect/names.hpp"
#include "ptx/module.hpp"
#include "user_code/compile/build_folder.hpp"
#include "user_code/compile/log.hpp"

namespace warpscope::inspect {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool has(std::string_view text, std::string_view part) { return text.find(part) != nowhere; }

// The library that has a function or a header of this name, if it is one of NVIDIA's.
std::optional<std::string_view> library_of(std::string_view name) {
  // clang-format off
  constexpr auto libraries = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"cublas", "cuBLAS"}, {"cudnn", "cuDNN"}, {"cufft", "cuFFT"}, {"cupti", "CUPTI"}, {"curand", "cuRAND"},
      {"cusolver", "cuSOLVER"}, {"cusparse", "cuSPARSE"}, {"cutensor", "cuTENSOR"}, {"nccl", "NCCL"}, {"npp", "NPP"},
      {"nvjpeg", "nvJPEG"}, {"nvml", "NVML"}, {"nvrtc", "NVRTC"}});
  // clang-format on
  for (const auto& [prefix, library] : libraries) {
    if (name.starts_with(prefix)) return library;
  }
  return std::nullopt;
}

// Names an undefined function for the user, if it is NVIDIA's. Those have C linkage, so a C++ name is the user's own.
std::optional<std::string> as_nvidia_call(std::string_view symbol) {
  const auto is_of = [&](std::string_view prefix) {
    return symbol.starts_with(prefix) && symbol.size() > prefix.size() &&
           std::isupper(static_cast<unsigned char>(symbol[prefix.size()])) != 0;
  };
  if (has(symbol, "(")) return std::nullopt;
  if (symbol.ends_with("_v2")) symbol.remove_suffix(3);
  if (symbol.starts_with("curand")) return fmt::format("cuRAND's host API ({})", symbol);
  if (const auto library = library_of(symbol)) return fmt::format("{} ({})", *library, symbol);
  if (is_of("cuda") || is_of("__cuda")) return fmt::format("the runtime call {}", symbol);
  if (is_of("cu")) return fmt::format("the driver API ({})", symbol);
  return std::nullopt;
}

// The text between the first pair of quotes, as in 'name', `name' or "name".
std::string quoted_in(std::string_view text) {
  const std::size_t open = text.find_first_of("'`\"");
  if (open == nowhere) return {};
  text.remove_prefix(open + 1);
  return std::string(text.substr(0, text.find_first_of("'\"")));
}

// From "add.cu(12)", "add.cu:12" or "add.cu:12:3".
Place parse_place(std::string_view text, UserFiles& files) {
  std::size_t mark = text.rfind(text.ends_with(')') ? '(' : ':');
  if (mark == nowhere) return {};
  if (const std::size_t before = text.find_last_not_of("0123456789", mark - 1);
      before != nowhere && text[before] == ':')
    mark = before;
  return files.place(std::string(text.substr(0, mark)), user_code::number_starting(text.substr(mark + 1)));
}

// From "ptxas /tmp/add.ptx, line 52". That line of the PTX came from some line of the user's.
Place place_of_ptx_line(std::string_view text, UserFiles& files) try {
  constexpr std::string_view before = "ptxas ";
  constexpr std::string_view after = ", line ";
  const std::size_t comma = text.rfind(after);
  if (comma == nowhere) return {};
  const int ptx_line = user_code::number_starting(text.substr(comma + after.size()));
  const ptx::Module module =
      ptx::read_module(user_code::contents_of(text.substr(before.size(), comma - before.size())));
  for (const ptx::Function& function : module.functions) {
    const auto found = std::ranges::find(function.instructions, ptx_line, &ptx::Instruction::ptx_line);
    if (found == function.instructions.end()) continue;
    for (int at = found->location; at != ptx::none; at = module.locations[at].inlined_at) {
      const ptx::Location& location = module.locations[at];
      if (Place place = files.place(module.files[location.file], location.line); place.known()) return place;
    }
  }
  return {};
} catch (const BadInput&) {
  return {};  // it is the user's own assembly that is malformed
}

void add_once(std::vector<Note>& notes, const Note& note) {
  if (std::ranges::count(notes, note.text, &Note::text) == 0) notes.push_back(note);
}

// The assembler knows no source lines, and speaks in mangled names.
void read_assembler_error(const user_code::LogLine& entry, UserFiles& files, Diagnostics& diagnostics) {
  if (has(entry.text, "aborted due to errors")) return;
  Note error{entry.text, place_of_ptx_line(entry.place, files)};
  const std::string symbol = quoted_in(entry.text);
  const std::string name = ptx::readable_name(symbol);
  if (!symbol.empty()) error.text.replace(error.text.find(symbol), symbol.size(), name);
  if (!error.place.known()) error.place = files.first_mention(bare_name(name));
  if (!error.place.known()) error.place = files.first_mention("asm");

  if (has(entry.text, "requires .target") || has(entry.text, "not supported on .target")) {
    add_once(diagnostics.unsupported,
             {"an instruction of a GPU later than compute capability 7.5 (" + name + ")", error.place});
  } else if (const auto call = as_nvidia_call(symbol); call && has(entry.text, "Unresolved extern")) {
    add_once(diagnostics.unsupported, {*call + " in device code", error.place});
  } else {
    if (has(entry.text, "Unresolved extern")) add_once(diagnostics.from_other_files, {name, error.place});
    diagnostics.add_error(error);
  }
}

void read_front_end_message(const user_code::LogLine& entry, UserFiles& files, Diagnostics& diagnostics) {
  const Place place = parse_place(entry.place, files);
  const std::string& text = entry.text;
  diagnostics.all.push_back({{text, place}, entry.error});

  const std::string header = text.substr(0, text.find(": No such file"));
  if (const auto library = library_of(header); library && header != text && header.ends_with(".h"))
    add_once(diagnostics.unsupported, {fmt::format("{} ({})", *library, header), place});
  if (has(text, "kernel launch from __device__"))
    add_once(diagnostics.unsupported, {"a launch from the device", place});

  constexpr std::string_view before_name = "extern declaration of the entity ";
  if (text.starts_with(before_name)) {
    const std::string name = text.substr(before_name.size(), text.find(" is treated") - before_name.size());
    add_once(diagnostics.from_other_files, {name, place});
  }
  if (has(text, "must have a definition in the current translation unit"))
    add_once(diagnostics.from_other_files, {"a kernel's template", place});
}

// An error inside a library's template belongs to the user's line that instantiated it: "... at line 12 of add.cu".
void read_instantiation(std::string_view line, UserFiles& files, Diagnostic& diagnostic) {
  constexpr std::string_view cause = " at line ";
  const std::size_t at = line.rfind(cause);
  const std::size_t of = at == nowhere ? at : line.find(" of ", at);
  if (of == nowhere || diagnostic.place.known()) return;
  diagnostic.place =
      files.place(std::string(line.substr(of + 4)), user_code::number_starting(line.substr(at + cause.size())));
}

// Whether a line of a log only speaks of files that the build made.
bool is_noise(std::string_view line) {
  return ((line.starts_with("In file included from ") || trim(line).starts_with("from ")) && has(line, "/unit-")) ||
         has(line, " detected in the compilation of ") || line.starts_with("Remark: The warnings can be suppressed") ||
         line == "compilation terminated." || line.empty();
}

}  // namespace

void Diagnostics::read_compiler_log(std::string_view text, UserFiles& files) {
  constexpr std::size_t most_lines = 400;
  constexpr std::size_t longest_line = 1000;
  std::size_t lines_shown = 0;
  for (const std::string_view line : user_code::lines_of(text)) {
    const std::optional<user_code::LogLine> entry = user_code::parse_log_line(line);
    if (line.starts_with("ptxas")) {
      if (entry) read_assembler_error(*entry, files, *this);
      continue;
    }
    if (entry) {
      read_front_end_message(*entry, files, *this);
    } else if (!all.empty()) {
      read_instantiation(line, files, all.back());
    }
    if (is_noise(line) || ++lines_shown > most_lines) continue;
    std::string shown(line.substr(0, longest_line));
    std::ranges::replace(shown, '\t', ' ');
    log += one_line(shown) + '\n';
  }
  if (lines_shown > most_lines) log += fmt::format("… and {} more lines\n", lines_shown - most_lines);
}

// The lines that matter are "ld: /home/add.cu:12:(.text+0x1b): undefined reference to `fill(int*)'" and their like.
void Diagnostics::read_linker_log(std::string_view text, UserFiles& files) {
  for (const std::string_view line : user_code::lines_of(text)) {
    const std::size_t start = std::min(line.find("undefined reference to "), line.find("multiple definition of "));
    if (start == nowhere) continue;
    const std::string complaint(line.substr(start, line.find('\'', start) + 1 - start));
    const std::string symbol = quoted_in(complaint);
    std::string_view where = line.substr(0, std::min(line.find(":(."), start - 2));
    if (const std::size_t linker = where.find("ld: "); linker != nowhere) where.remove_prefix(linker + 4);
    Place place = parse_place(where, files);
    if (!place.known()) place = files.first_mention(bare_name(symbol));

    if (const auto call = as_nvidia_call(symbol); call && complaint.starts_with("undefined")) {
      add_once(unsupported, {*call, place});
    } else if (complaint == "undefined reference to `main'") {
      add_error({"the program has no main; name the file that has it too"});
    } else if (std::ranges::count(all, complaint, &Diagnostic::text) == 0) {
      add_error({complaint, place});
    }
  }
}

void Diagnostics::add_error(const Note& error) {
  all.push_back({error, true});
  log += one_line(error.place.name() + (error.place.file.empty() ? "" : ": ") + "error: " + error.text) + '\n';
  if (error.place.known()) log += "  " + one_line(error.place.source) + '\n';
}

bool Diagnostics::has_error() const { return std::ranges::any_of(all, &Diagnostic::error); }

}  // namespace warpscope::inspect
