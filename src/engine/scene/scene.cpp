#include "engine/scene/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/model/guest.hpp"
#include "engine/scene/pace.hpp"

namespace warpscope {
namespace {

using Role = Parameter::Role;

Parameter toggle(const char* name, const char* initial) {
  return {.name = name, .initial = initial, .choices = {"on", "off"}};
}

// One for each file, if the parameter takes several.
std::vector<std::string> parts_of(const Parameter& parameter, std::string_view text) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end =
        parameter.separator == 0 ? text.size() : std::min(text.find(parameter.separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

void add_flag(std::vector<std::string>& words, const std::string& name, const std::string& text) {
  if (text.starts_with('-')) {
    words.push_back(fmt::format("--{}={}", name, text));
  } else {
    words.insert(words.end(), {"--" + name, text});
  }
}

void add_changed(std::vector<std::string>& words, const std::string& flag, const std::string& prefix,
                 const Values& values, std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters) {
    if (!values.has(parameter.name) || values.at(parameter.name) == parameter.initial) continue;
    add_flag(words, flag, fmt::format("{}{}={}", prefix, parameter.name, to_text(values.at(parameter.name))));
  }
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char each) {
    return std::isalnum(each) != 0 ||
           std::string_view("-_=+:,./%@").find(static_cast<char>(each)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char character : word) quoted += character == '\'' ? "'\\''" : std::string(1, character);
  return quoted + "'";
}

}  // namespace

const std::vector<Parameter>& window_parameters() {
  constexpr std::int64_t far = std::int64_t{1} << 50;
  static const std::vector<Parameter> all = {
      {.name = "view", .initial = "side-by-side", .choices = {"side-by-side", "wipe", "flip", "difference"}},
      {.name = "wipe", .initial = 0.5, .min = 0, .max = 1},
      {.name = "pane", .initial = std::int64_t{1}, .min = 1, .max = most_panes},
      toggle("work", "off"),
      toggle("grid", "on"),
      {.name = "x", .initial = 0.0, .min = -far, .max = far},
      {.name = "y", .initial = 0.0, .min = -far, .max = far},
      {.name = "zoom", .initial = 0.0, .min = 0, .max = far},  // 0 is the opening view
      {.name = "pace", .initial = "lockstep", .choices = {"lockstep", "equal-time"}},
      {.name = "steps-a-frame", .initial = std::int64_t{1}, .min = 1, .max = Pace::most_steps},
      {.name = "ms-a-frame", .initial = 1.0, .min = 0, .max = 16},
      {.name = "step", .initial = std::int64_t{0}, .min = 0, .max = std::numeric_limits<std::int64_t>::max() / 2},
      toggle("running", "on"),
      toggle("pause-at-difference", "off"),
  };
  return all;
}

std::pair<std::string_view, std::string_view> split_setting(std::string_view setting, std::string_view kind) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos)
    throw BadInput(fmt::format("a {} cannot be {}: give NAME=VALUE", kind, quote(setting)));
  return {setting.substr(0, equals), setting.substr(equals + 1)};
}

void parse_setting(std::string_view setting, std::span<const Parameter> parameters, std::string_view kind,
                   Values& values) {
  const auto [name, text] = split_setting(setting, kind);
  parse_setting(name, text, parameters, kind, values);
}

void parse_setting(std::string_view name, std::string_view text, std::span<const Parameter> parameters,
                   std::string_view kind, Values& values) {
  std::vector<std::string> known;
  for (const Parameter& parameter : parameters) {
    if (parameter.role == Role::output) continue;
    known.push_back(parameter.name);
    if (parameter.name != name) continue;
    values.set(parameter.name, parameter.parse(text));
    return;
  }
  throw BadInput(fmt::format("there is no {} {} here{}{}", kind, quote(name), known.empty() ? "" : ": give one of ",
                             fmt::join(known, ", ")));
}

Values rename_files(const Workload& workload, Values settings,
                    const std::function<std::filesystem::path(const std::filesystem::path&)>& rename) {
  for (const Parameter& parameter : workload.about().parameters) {
    if (!parameter.reads_file() || !settings.has(parameter.name)) continue;
    std::vector<std::string> paths = parts_of(parameter, settings.text(parameter.name));
    for (std::string& path : paths) path = rename(path).string();
    settings.set(parameter.name, fmt::to_string(fmt::join(paths, std::string(1, parameter.separator))));
  }
  return settings;
}

std::vector<std::string> as_arguments(const Scene& scene) {
  const Workload::Description& about = scene.workload->about();
  std::vector<std::string> words{about.name};
  // Settings at their defaults are given too, since a file could otherwise supply others.
  for (const Parameter& parameter : about.parameters) {
    if (!scene.settings.has(parameter.name)) continue;
    const std::string text = to_text(scene.settings.at(parameter.name));
    if (parameter.role == Role::input) {
      const std::vector<std::string> paths = parts_of(parameter, text);
      words.insert(words.begin() + 1, paths.begin(), paths.end());
    } else if (parameter.role == Role::format) {
      if (text == "on") words.push_back("--" + parameter.name);
    } else if (!text.empty() || !to_text(parameter.initial).empty()) {
      add_flag(words, parameter.name, text);
    }
  }
  words.emplace_back("--window");
  std::vector<std::string> names;
  names.reserve(scene.panes.size());
  // A user's kernel goes by its file, and takes the last pane.
  std::vector<Candidate> panes;
  std::string kernel;
  for (const Candidate& pane : scene.panes) {
    if (pane.implementation->name != Guest::row_name) panes.push_back(pane);
    if (pane.knobs.has("source")) kernel = pane.knobs.text("name");
  }
  if (kernel.starts_with('/') || kernel.starts_with("builtin:")) add_flag(words, "kernel", kernel);
  for (const Candidate& pane : panes) names.push_back(pane.implementation->name);
  if (!names.empty()) add_flag(words, "impl", fmt::to_string(fmt::join(names, ",")));
  for (int number = 1; const Candidate& pane : panes) {
    add_changed(words, "knob", fmt::format("{}:", number++), pane.knobs, pane.implementation->knobs);
  }
  add_changed(words, "show", "", scene.window, window_parameters());
  add_changed(words, "look", "", scene.look, about.look);
  return words;
}

std::string as_command(const Scene& scene) {
  std::string line = "warpscope";
  for (const std::string& word : as_arguments(scene)) line += ' ' + shell_word(word);
  return line;
}

}  // namespace warpscope
