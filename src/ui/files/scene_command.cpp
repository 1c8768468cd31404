#include "ui/files/scene_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "user_code/contract/saved_kernel.hpp"

namespace warpscope::ui {
namespace {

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

std::vector<std::string> as_arguments(const Scene& scene) {
  const Workload::Description& about = scene.workload->about();
  std::vector<std::string> words{about.name};
  // Settings at their defaults are given too, since a file could otherwise supply others.
  for (const Parameter& parameter : about.parameters) {
    if (!scene.settings.has(parameter.name)) continue;
    const std::string text = to_text(scene.settings.at(parameter.name));
    if (parameter.role == Parameter::Role::input) {
      const std::vector<std::string> paths = paths_in(parameter, text);
      words.insert(words.begin() + 1, paths.begin(), paths.end());
    } else if (parameter.role == Parameter::Role::format) {
      if (text == "on") words.push_back("--" + parameter.name);
    } else if (!text.empty() || !to_text(parameter.initial).empty()) {
      add_flag(words, parameter.name, text);
    }
  }
  words.emplace_back("--window");
  std::vector<std::string> names;
  names.reserve(scene.panes.size());
  // A user's kernel is named by its file, with --kernel, which takes only one and puts it in the last pane.
  std::vector<Candidate> panes;
  std::string kernel;
  for (const Candidate& pane : scene.panes) {
    if (pane.implementation != &user_code::saved_kernel()) {
      panes.push_back(pane);
    } else if (kernel.empty() && pane.knobs.has("name")) {
      kernel = pane.knobs.text("name");
    }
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

}  // namespace warpscope::ui
