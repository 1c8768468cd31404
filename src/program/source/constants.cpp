#include "program/source/constants.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <ranges>
#include <regex>
#include <utility>

#include "core/text.hpp"
#include "program/source/active_code.hpp"

namespace warpscope::program {
namespace {

// Reads such values as "32", "(1 << 20)", "1024 * 1024" and "-0.5f".
std::optional<Constant> read_value(const std::string& text) {
  static const std::regex whole_value(R"(\(?\s*(-?)\s*([^()]*?)\s*\)?)");
  static const std::regex factor(
      R"(^(?:(0[xX][\da-fA-F]+|\d+)([uUlL]*)|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)([fFlL]?))\s*(\*|<<|$)\s*)");
  std::smatch match;
  if (!std::regex_match(text, match, whole_value) || text.starts_with('(') != text.ends_with(')')) return std::nullopt;
  Constant constant{.value = match.length(1) > 0 ? -1.0 : 1.0};
  std::string rest = match.str(2);
  std::erase(rest, '\'');
  std::optional<double> shift;
  for (std::string operation = "*"; !operation.empty(); rest = match.suffix().str()) {
    if (!std::regex_search(rest, match, factor) || (shift && operation == "<<")) return std::nullopt;
    const bool is_whole = match[1].matched;
    const double value = is_whole ? static_cast<double>(std::strtoull(match.str(1).c_str(), nullptr, 0))
                                  : parse_real(match.str(3)).value_or(NAN);
    if (operation == "<<") shift = 1;
    (shift ? *shift : constant.value) *= value;
    if (!is_whole || (constant.is_whole && constant.suffix.empty())) constant.suffix = match.str(is_whole ? 2 : 4);
    constant.is_whole = constant.is_whole && is_whole;
    operation = match.str(5);
  }
  constant.value *= std::exp2(shift.value_or(0));
  // A double holds no larger whole number exactly.
  const bool fits = constant.is_whole ? std::abs(constant.value) <= 0x1p53 : std::isfinite(constant.value);
  return fits ? std::optional(constant) : std::nullopt;
}

// The offsets are within the line.
std::vector<Constant> constants_on(const std::string& line) {
  static const std::regex macro(R"(\s*#\s*define\s+(\w+)\s+(.*?)\s*$)");
  static const std::regex declaration(R"(\s*(?:(?:static|inline)\s+)*(?:constexpr|const)\s[\w\s:]*?(?=\b\w+\s*=))");
  static const std::regex declarator(R"((\w+)\s*=\s*([^,;]*?)\s*[,;])");
  static const std::regex real_type(R"(\b(float|double)\b)");
  std::vector<Constant> found;
  const auto add = [&](const std::smatch& match, bool is_real) {
    std::optional<Constant> constant = read_value(match.str(2));
    if (!constant) return;
    constant->name = match.str(1);
    constant->offset = match[2].first - line.begin();
    constant->length = match.length(2);
    if (is_real && std::exchange(constant->is_whole, false)) constant->suffix.clear();
    found.push_back(*constant);
  };
  std::smatch match;
  if (std::regex_match(line, match, macro)) {
    add(match, false);
  } else if (std::regex_search(line, match, declaration, std::regex_constants::match_continuous)) {
    const bool is_real = std::regex_search(match.str(), real_type);
    for (std::sregex_iterator each(match[0].second, line.end(), declarator); each != std::sregex_iterator(); ++each)
      add(*each, is_real);
  }
  return found;
}

// Counts the open braces, apart from those of namespaces.
class Scopes {
 public:
  [[nodiscard]] bool at_file_scope() const { return depth_ == 0; }

  void pass(std::string_view line) {
    if (trim(line).starts_with('#')) return;
    if (trim(line).starts_with("namespace")) opens_namespace_ = true;
    for (const char letter : line) {
      if (letter == '{' && !opens_namespace_) ++depth_;
      if (letter == '}' && depth_ > 0) --depth_;
      if (letter == '{' || letter == ';') opens_namespace_ = false;
    }
  }

 private:
  int depth_ = 0;
  bool opens_namespace_ = false;
};

std::string literal_for(const Constant& constant, double value) {
  std::string text = value_text(constant.is_whole ? std::round(value) : value);
  if (!constant.is_whole && text.find_first_of(".e") == std::string::npos) text += ".0";
  text += constant.suffix;
  return value < 0 ? '(' + text + ')' : text;
}

}  // namespace

std::vector<Constant> constants_in(std::string_view text, const std::vector<std::string>& definitions) {
  constexpr std::size_t longest_line = 400;  // std::regex takes stack for each character
  const std::string code = active_code(text, definitions);
  std::vector<Constant> constants;
  Scopes scopes;
  for (std::size_t start = 0, end = 0; start < code.size(); start = end + 1) {
    end = std::min(code.find('\n', start), code.size());
    const std::string line = code.substr(start, end - start);
    const std::string_view written = text.substr(start, end - start);
    const std::size_t comment = written.find("//");
    for (Constant& constant :
         scopes.at_file_scope() && line.size() <= longest_line ? constants_on(line) : std::vector<Constant>()) {
      constant.offset += start;
      if (comment != std::string_view::npos) constant.comment = trim(written.substr(comment + 2));
      constants.push_back(std::move(constant));
    }
    scopes.pass(line);
  }
  return constants;
}

std::string with_values(std::string text, const ConstantValues& values, const std::vector<std::string>& definitions) {
  if (values.empty()) return text;
  for (const Constant& constant : constants_in(text, definitions) | std::views::reverse) {
    if (const auto value = values.find(constant.name); value != values.end() && value->second != constant.value)
      text.replace(constant.offset, constant.length, literal_for(constant, value->second));
  }
  return text;
}

std::vector<std::string> definitions_of(const inspect::Program& program, const inspect::Options& options) {
  std::vector<std::string> definitions = program.definitions;
  if (!options.card) definitions.emplace_back(inspect::simulator_macro);
  return definitions;
}

std::string value_text(double value) {
  return value == std::round(value) && std::abs(value) <= 0x1p53 ? fmt::format("{:.0f}", value + 0.0)
                                                                 : fmt::format("{}", value);
}

double next_value(const Constant& constant, double value, bool up) {
  int exponent = 0;
  const bool is_power_of_two = std::frexp(value, &exponent) == 0.5;
  const bool scales = constant.is_whole ? value >= 100 || (is_power_of_two && value >= (up ? 4 : 8)) : value != 0;
  if (!scales) return value + (up ? 1 : -1);
  const double scaled = up == (value > 0) ? value * 2 : value / 2;
  return constant.is_whole ? std::round(scaled) : scaled;
}

}  // namespace warpscope::program
