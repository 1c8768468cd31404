#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warpscope {

struct Size {
  std::int64_t width = 0;
  std::int64_t height = 0;
  friend bool operator==(const Size&, const Size&) = default;
};

using Value = std::variant<std::int64_t, double, Size, std::string>;

// The text that Parameter::parse reads back as the same value.
std::string to_text(const Value& value);

// One setting, described once. Its flag and its control in the window both come from this.
struct Parameter {
  enum class Role {
    restarts,  // a change starts the run again
    live,      // a change keeps the state
    input,     // a file: the positional argument, and File > Open
    length,    // how far to run: the workload's command needs it, and the window has no control for it
    format,    // "on" or "off", for what is saved: a flag with no value, and no control
  };

  std::string name;
  std::string label;
  std::string help;
  Value initial;  // also gives the type
  Role role = Role::restarts;
  std::int64_t min = 0;  // of a number, or of each side of a size
  std::int64_t max = 0;
  std::string unit;
  std::vector<std::string> choices;      // if there are any, nothing else is allowed
  std::vector<std::string> suggestions;  // offered beside free text, as "value" or "value\tname"
  char separator = 0;                    // if set, it may be given several times, and this joins the texts
  bool names_file = false;               // that is read. An input always may

  [[nodiscard]] bool reads_file() const { return names_file || role == Role::input; }

  // Throws BadInput, naming this parameter and what it takes.
  [[nodiscard]] Value parse(std::string_view text) const;
};

// Values by parameter name. One that was not given is absent, so that a file can supply it.
class Values {
 public:
  using Map = std::map<std::string, Value, std::less<>>;

  Values() = default;
  Values(std::initializer_list<Map::value_type> entries) : entries_(entries) {}

  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }
  [[nodiscard]] const Value& at(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const { return std::get<std::int64_t>(at(name)); }
  [[nodiscard]] double real(std::string_view name) const { return std::get<double>(at(name)); }
  [[nodiscard]] Size size(std::string_view name) const { return std::get<Size>(at(name)); }
  [[nodiscard]] const std::string& text(std::string_view name) const { return std::get<std::string>(at(name)); }
  [[nodiscard]] const Map& entries() const { return entries_; }

  void set(const std::string& name, Value value) { entries_[name] = std::move(value); }
  void erase(const std::string& name) { entries_.erase(name); }

  [[nodiscard]] Values with_defaults(std::span<const Parameter> parameters) const;

  friend bool operator==(const Values&, const Values&) = default;

 private:
  Map entries_;
};

// "name=value name=value"
std::string to_text(const Values& values);

}  // namespace warpscope
