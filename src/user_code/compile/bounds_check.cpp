#include "user_code/compile/bounds_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "core/text.hpp"
#include "user_code/compile/glue.hpp"

namespace warpscope::user_code {
namespace {

// A violation packs a block index, a thread index and a site into 64 bits, from the highest bits down, so that an
// atomic minimum keeps the first thread's. A site is twice the line number, plus one if the access is a write.
constexpr int site_bits = 20;
constexpr int thread_bits = 10;
constexpr int highest_line = (1 << (site_bits - 1)) - 1;

// The copy takes a second to compile with this many accesses, and ten seconds with four times as many.
constexpr int most_accesses = 1024;

constexpr const char* check_function = ".func warpscope_check(.reg .b64 %address, .reg .b32 %site)";

// The PTX that is appended to the kernel. A thread that is out of bounds or past the deadline exits inside the check,
// and barriers do not wait for an exited thread. Register names start with %, so that none hides a user's variable.
constexpr const char* check_text = R"(
.visible .const .align 8 .u64 {ranges}[{range_words}];
.visible .global .align 8 .u64 {violation};
.global .align 8 .u64 warpscope_deadline;

.visible .entry {reset}(.param .u64 nanoseconds) {{
  .reg .b64 %now, %allowed;
  ld.param.u64 %allowed, [nanoseconds];
  mov.u64 %now, %globaltimer;
  add.u64 %now, %now, %allowed;
  st.global.u64 [warpscope_deadline], %now;
  st.global.u64 [{violation}], -1;
  ret;
}}

{function} {{
  .reg .pred %late, %inside;
  .reg .b32 %part;
  .reg .b64 %now, %deadline, %first, %bytes, %key, %wide;
  mov.u64 %now, %globaltimer;
  ld.global.nc.u64 %deadline, [warpscope_deadline];
  setp.gt.u64 %late, %now, %deadline;
  @%late exit;
{tests}
  mov.u64 %key, 0;
{block}
  shl.b64 %key, %key, {thread_bits};
  mov.u64 %first, %key;
  mov.u64 %key, 0;
{thread}
  or.b64 %key, %key, %first;
  shl.b64 %key, %key, {site_bits};
  cvt.u64.u32 %wide, %site;
  or.b64 %key, %key, %wide;
  red.global.min.u64 [{violation}], %key;
  exit;
}}
)";

constexpr const char* return_if_in_range =
    "sub.u64 %first, %address, %first; setp.lt.u64 %inside, %first, %bytes; @%inside ret;";

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::int64_t number_at(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool has(const std::vector<std::string_view>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

// A load, a store or an atomic that may be in global memory.
struct Access {
  std::size_t start = 0;  // the instruction's offset in its statement
  std::string_view guard;
  std::string_view base;
  std::string_view offset;
  bool writes = false;
};

// Parses a statement such as "@%p1 ld.global.nc.u8 %rs1, [%rd4+-1]", which may come after a brace or a label.
std::optional<Access> access_in(std::string_view statement) {
  const std::size_t open = statement.find('[');
  const std::size_t close = statement.find(']');
  if (close == std::string_view::npos || open > close) return std::nullopt;
  std::string_view guard;
  for (const std::string_view word : parts_of(statement.substr(0, open), " \t{}")) {
    if (word.ends_with(':')) continue;
    if (word.starts_with('@')) {
      guard = word;
      continue;
    }
    const std::vector<std::string_view> opcode = parts_of(word, ".:");
    const std::vector<std::string_view> address = parts_of(statement.substr(open + 1, close - open - 1), " \t+");
    if (opcode.empty() || address.empty() || address.size() > 2) break;
    const bool writes = has({"st", "atom", "red"}, opcode[0]);
    const bool elsewhere =
        has(opcode, "shared") || has(opcode, "local") || has(opcode, "const") || has(opcode, "param");
    // If the instruction names no state space and addresses a variable by name, that variable may be in any space, so
    // the access is not checked.
    const bool known = has(opcode, "global") || address[0].starts_with('%');
    if (!(writes || has({"ld", "ldu"}, opcode[0])) || elsewhere || !known) break;
    return Access{static_cast<std::size_t>((guard.empty() ? word : guard).begin() - statement.begin()), guard,
                  address[0], address.size() > 1 ? address[1] : "0", writes};
  }
  return std::nullopt;
}

// Copies PTX line by line, and puts a call of warpscope_check before each access that may be to global memory.
class BoundsCheckInserter {
 public:
  explicit BoundsCheckInserter(std::string_view ptx) : lines_(parts_of(ptx, "\n")) {
    for (const std::string_view line : lines_) {
      const std::vector<std::string_view> words = parts_of(line.substr(0, 200), " \t\"");
      if (words.size() > 2 && words[0] == ".file" && words[2].ends_with(user_part)) user_file_ = words[1];
    }
    for (std::size_t word = 0; word < 2 * AllowedRanges().size(); word += 2) {
      tests_ += fmt::format("  ld.const.u64 %first, [{0}+{1}]; ld.const.u64 %bytes, [{0}+{2}]; {3}\n", ranges_symbol,
                            8 * word, 8 * word + 8, return_if_in_range);
    }
    for (const char* space : {"shared", "local", "const", "param"})
      tests_ += fmt::format("  isspacep.{} %inside, %address; @%inside ret;\n", space);
  }

  std::string rewrite() && {
    for (const std::string_view line : lines_) {
      // Inline assembly may declare a register and use it on one line.
      if (trim(line).starts_with('.') && !trim(line).starts_with(".reg")) {
        take_directive(line);
      } else {
        take_statements(line.substr(0, line.find("//")));
      }
      text_ += '\n';
    }
    if (accesses_ > most_accesses) return {};
    return text_ + fmt::format(check_text, fmt::arg("ranges", ranges_symbol), fmt::arg("violation", violation_symbol),
                               fmt::arg("reset", reset_symbol), fmt::arg("range_words", sizeof(AllowedRanges) / 8),
                               fmt::arg("function", check_function), fmt::arg("tests", tests_),
                               fmt::arg("block", linear_index("ctaid")), fmt::arg("thread", linear_index("tid")),
                               fmt::arg("thread_bits", thread_bits), fmt::arg("site_bits", site_bits));
  }

 private:
  static std::string linear_index(std::string_view index) {
    std::string text;
    for (const char axis : {'z', 'y', 'x'}) {
      text += fmt::format(
          "  mov.u32 %part, %n{0}.{1}; cvt.u64.u32 %wide, %part; mul.lo.u64 %key, %key, %wide;\n"
          "  mov.u32 %part, %{0}.{1}; cvt.u64.u32 %wide, %part; add.u64 %key, %key, %wide;\n",
          index, axis);
    }
    return text;
  }

  void take_directive(std::string_view line) {
    text_ += line;
    const std::vector<std::string_view> words = parts_of(line.substr(0, line.find_first_of("=;")), " \t,");
    if (words[0] == ".address_size") text_ += fmt::format("\n{};", check_function);
    if (words[0] == ".loc") take_place(words);
    if (has(words, ".global") && !has(words, ".ptr") && !has(words, ".extern")) allow_variable(words);
  }

  // Tracks the user's source line from a directive such as ".loc 2 112 3, function_name $L__info_string0, inlined_at 1
  // 9 5". Code that is inlined from a header is attributed to the user's line that called it.
  void take_place(const std::vector<std::string_view>& words) {
    for (std::size_t index = 0; index + 2 < words.size(); ++index) {
      if ((index > 0 && words[index] != "inlined_at") || words[index + 1] != user_file_) continue;
      if (const std::int64_t line = number_at(words[index + 2]); line > 0)
        line_ = std::min<std::int64_t>(line, highest_line);
      return;
    }
  }

  // Adds a user's __device__ variable to the allowed memory. Its declaration is like ".global .align 4 .b8 table[1024]"
  // or ".global .align 4 .f32 sum".
  void allow_variable(const std::vector<std::string_view>& words) {
    const std::vector<std::string_view> name = parts_of(words.back(), "[]");
    const std::string_view type = words.size() > 2 ? words[words.size() - 2] : "";
    if (name.empty() || !type.starts_with('.') || type.size() < 3) return;
    const std::int64_t bits = number_at(type.substr(2));
    tests_ += fmt::format("  mov.u64 %first, {}; mov.u64 %bytes, {}; {}\n", name[0],
                          bits / 8 * (name.size() > 1 ? number_at(name[1]) : 1), return_if_in_range);
  }

  void take_statements(std::string_view line) {
    while (!line.empty()) {
      std::string_view statement = line.substr(0, std::min(line.find(';'), line.size() - 1) + 1);
      line.remove_prefix(statement.size());
      if (const std::optional<Access> access = access_in(statement)) {
        ++accesses_;
        text_ += statement.substr(0, access->start);
        statement.remove_prefix(access->start);
        text_ += fmt::format(
            "{{ .reg .b64 %checked; mov.u64 %checked, {}; add.s64 %checked, %checked, {}; "
            "{} call warpscope_check, (%checked, {}); }} ",
            access->base, access->offset, access->guard, 2 * line_ + (access->writes ? 1 : 0));
      }
      text_ += statement;
    }
  }

  std::vector<std::string_view> lines_;
  std::string_view user_file_;
  std::int64_t line_ = 1;
  int accesses_ = 0;
  std::string tests_;
  std::string text_;
};

std::string coordinates(std::uint64_t index, const std::array<unsigned, 3>& sides) {
  return fmt::format("({}, {}, {})", index % sides[0], index / sides[0] % sides[1], index / sides[0] / sides[1]);
}

}  // namespace

std::string with_bounds_checks(std::string_view ptx) {
  if (ptx.find(") malloc\n") != std::string_view::npos) return {};
  return BoundsCheckInserter(ptx).rewrite();
}

std::string describe_violation(std::uint64_t violation, const gpu::LaunchShape& shape) {
  const std::uint64_t site = violation % (1 << site_bits);
  return fmt::format("line {} {} outside its arrays, in thread {} of block {}", site / 2,
                     site % 2 == 1 ? "writes" : "reads",
                     coordinates((violation >> site_bits) % (1 << thread_bits), shape.block),
                     coordinates(violation >> (site_bits + thread_bits), shape.grid));
}

}  // namespace warpscope::user_code
