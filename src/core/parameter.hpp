#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// Settings. A Parameter describes one setting, a Value is what it is set to, and Values holds several by name.
//
// A workload lists its parameters once. The command-line flag, the control in the Setup panel, the range check with its
// error message, and the key in a saved scene all come from that list. An implementation's knobs are parameters too.
//
//   const std::vector<Parameter> parameters{
//       {.name = "size", .label = "Size", .help = "The grid", .initial = Size{300, 200}, .min = 1, .max = 2000},
//       {.name = "edge", .label = "Edge", .help = "The border", .initial = "wrap", .choices = {"wrap", "zero"}}};
//
//   // In Workload::prepare(), where `values` holds only what the user gave, as with --size 640x480:
//   const Values settings = values.with_defaults(parameters);
//   const Size size = settings.size("size");
//   const bool wraps = settings.text("edge") == "wrap";
namespace warpscope {

struct Size {
  std::int64_t width = 0;
  std::int64_t height = 0;
  friend bool operator==(const Size&, const Size&) = default;
};

// A whole number, a real number, a size ("640x480") or a text. A switch is the text "on" or "off".
using Value = std::variant<std::int64_t, double, Size, std::string>;

// The text that Parameter::parse reads back as the same value.
std::string to_text(const Value& value);

// The description of one setting: its name, type, default, allowed values and help.
struct Parameter {
  // What a change of the parameter does, and how the user gives it.
  enum class Role {
    restarts,  // a change starts the run again from its first step
    live,      // a change keeps an evolving state, and applies while its slider is being dragged
    input,     // the input file, given as the command's positional argument or by File > Open
    length,    // how far to run: the workload's command needs it, and the window has no control for it
    format,    // an "on" or "off" option for saved files: a flag with no value, and no control in the window
  };

  std::string name;   // the flag without its "--", and the key in Values and in a scene
  std::string label;  // shown beside the control in the window
  std::string help;   // the control's tooltip, and the flag's line in --help
  // The default. Its type is the parameter's type, so write std::int64_t{8} for a whole number and 8.0 for a real.
  Value initial;
  Role role = Role::restarts;
  // The allowed range, both ends included, of a number or of each side of a size. A text has no range, and neither has
  // a parameter with `choices`.
  std::int64_t min = 0;
  std::int64_t max = 0;
  std::string unit;  // shown after the value in the window, such as "ms"
  // If this is not empty, it lists the only values allowed, in lower case, and the control is a drop-down list.
  std::vector<std::string> choices;
  // Values that a list beside the text field offers. Each is "value", or "value\tname" to show a name next to it.
  std::vector<std::string> suggestions;
  // If this is not 0, the flag may be given several times, and its texts are joined with this character.
  char separator = 0;
  // Whether the value is the path of a file that the workload reads, so that a scene can adjust the path to its own
  // folder. Role::input implies this.
  bool names_file = false;

  [[nodiscard]] bool reads_file() const { return names_file || role == Role::input; }

  // Converts a user's text to a value of this parameter's type, and checks it against the range or the choices. Throws
  // BadInput, naming this parameter and what it takes.
  [[nodiscard]] Value parse(std::string_view text) const;
};

// Values by parameter name. A parameter that the user did not give is absent, and not set to its default, so that an
// input file can still supply its value.
class Values {
 public:
  using Map = std::map<std::string, Value, std::less<>>;

  Values() = default;
  Values(std::initializer_list<Map::value_type> entries) : entries_(entries) {}

  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }
  // at() and the four typed getters throw if the name is absent. The getters also throw if its type differs.
  [[nodiscard]] const Value& at(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const { return std::get<std::int64_t>(at(name)); }
  [[nodiscard]] double real(std::string_view name) const { return std::get<double>(at(name)); }
  [[nodiscard]] Size size(std::string_view name) const { return std::get<Size>(at(name)); }
  [[nodiscard]] const std::string& text(std::string_view name) const { return std::get<std::string>(at(name)); }
  [[nodiscard]] const Map& entries() const { return entries_; }

  void set(const std::string& name, Value value) { entries_[name] = std::move(value); }
  void erase(const std::string& name) { entries_.erase(name); }

  // A copy in which each of `parameters` that was absent has its `initial` value.
  [[nodiscard]] Values with_defaults(std::span<const Parameter> parameters) const;

  friend bool operator==(const Values&, const Values&) = default;

 private:
  Map entries_;
};

// Formats the values as "name=value name=value", in the order of their names.
std::string to_text(const Values& values);

}  // namespace warpscope
