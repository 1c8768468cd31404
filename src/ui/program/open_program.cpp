#include "ui/program/open_program.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "program/lessons.hpp"
#include "program/record.hpp"
#include "render/window.hpp"

namespace warpscope::ui {
namespace {

user_code::Source read_program_source(const std::string& name) {
  if (name.starts_with(user_code::builtin_prefix)) return {name, std::string(program::lesson_text(name))};
  return user_code::read_source_file(name);
}

}  // namespace

// A flood of output costs the window no more than a trickle.
struct OpenProgram::Output {
  static constexpr std::size_t most_bytes = 32 << 10;

  void add(std::string_view bytes) {
    const std::scoped_lock lock(mutex);
    text += bytes.substr(bytes.size() - std::min(bytes.size(), most_bytes + 1));
    if (text.size() <= most_bytes) return;
    text.erase(0, text.size() - most_bytes);
    is_cut = true;
  }

  std::mutex mutex;
  std::string text;
  bool is_cut = false;
};

OpenFile::OpenFile() : document("program", read_program_source) {}

OpenProgram::OpenProgram(const program::Request& request, NoticeSink tell)
    : options(request.options), flags_(request.program), tell_(std::move(tell)) {
  options.reads_input = false;
  for (const std::string& name : flags_.sources) {
    KernelDocument& document = files.emplace_back().document;
    if (const auto text = flags_.texts.find(name); text != flags_.texts.end()) {
      document.adopt(name, text->second);
    } else {
      document.open(name);
    }
  }
  find_constants();
}

bool OpenProgram::is_source(const OpenFile& each) const {
  return std::any_of(files.begin(), files.begin() + std::ssize(flags_.sources),
                     [&](const OpenFile& source) { return &source == &each; });
}

inspect::Program OpenProgram::as_edited() const {
  inspect::Program program = flags_;
  program.texts.clear();
  for (std::size_t index = 0; index < program.sources.size(); ++index)
    program.texts[program.sources[index] = files[index].name()] = files[index].text();
  return program;
}

void OpenProgram::run() {
  is_untrusted = false;
  obstacle_.clear();
  find_constants();
  program::Request request{as_edited(), options};
  for (auto& [name, text] : request.program.texts)
    text = program::with_values(text, changed_, program::definitions_of(flags_, options));
  output_ = std::make_shared<Output>();
  task_.start([request, output = output_](const program::Monitor& monitor) {
    return program::record(request, monitor, std::bind_front(&Output::add, output));
  });
}

void OpenProgram::stop() {
  if (is_running()) obstacle_ = "You stopped it.";
  task_.cancel();
}

std::string OpenProgram::output() const {
  if (!output_) return {};
  const std::scoped_lock lock(output_->mutex);
  std::string text = (output_->is_cut ? "[earlier output is left out]\n" : "") + output_->text;
  std::ranges::replace(text, '\0', '?');
  return text;
}

void attempt_or_tell(const std::function<void()>& action, const NoticeSink& tell) {
  try {
    action();
  } catch (const std::exception& error) {
    tell({describe(error), true});
  }
}

void OpenProgram::follow_files() {
  for (OpenFile& each : files) {
    KernelDocument& document = each.document;
    if (document.file().empty()) continue;
    if (!each.watch || each.watch->path() != document.file()) each.watch.emplace(document.file(), render::Window::wake);
    if (!each.watch->take_change()) continue;
    const int edition = document.edition();
    attempt([&] {
      if (const auto draft = document.reload(); !draft.empty())
        tell_({.text = "The file has changed. Your unsaved text is kept in " + draft.string(), .lasts = true});
    });
    if (document.edition() != edition && !is_untrusted) run();
  }
}

bool OpenProgram::update() {
  constexpr double draft_seconds = 1;
  follow_files();
  if (since_edit_ && since_edit_->seconds() > draft_seconds) {
    since_edit_.reset();
    for (OpenFile& each : files) attempt([&] { each.document.keep_draft(); });
  }
  try {
    const std::optional<Recorded> recorded = task_.take();
    if (!recorded) return false;
    latest_ = *recorded;
  } catch (const std::exception& error) {
    obstacle_ = describe(error);
    return false;
  }
  if (!latest_->report.status) return false;
  last_ = std::exchange(shown_, latest_);
  return true;
}

bool OpenProgram::busy() const { return is_running() || since_edit_; }

void OpenProgram::edit(std::string text) {
  file().document.edit(std::move(text));
  if (!since_edit_) since_edit_.emplace();
  find_constants();
}

void OpenProgram::save(const std::filesystem::path& path) {
  attempt([&] {
    file().document.save(path);
    if (!is_untrusted) run();
  });
}

void OpenProgram::go_to(const inspect::Place& place) {
  if (!place.known()) return;
  attempt([&] {
    const auto is_it = [&](const OpenFile& each) {
      return each.name() == place.file ||
             each.document.file() == std::filesystem::absolute(place.file).lexically_normal();
    };
    const std::size_t index = std::ranges::find_if(files, is_it) - files.begin();
    if (index == files.size()) {
      read_program_source(place.file);  // or throws, before there is an empty file in the list
      files.emplace_back().document.open(place.file);
    }
    shown_file = index;
    file().editor.go_to(place.line);
  });
}

void OpenProgram::keep_drafts() {
  for (OpenFile& each : files) {
    each.document.keep_draft();
    if (each.document.unsaved())
      tell_({.text = "Your unsaved text is kept in " + each.document.draft().string(), .lasts = true});
  }
}

// A value that is edited in the text takes the place of the control's.
void OpenProgram::find_constants() {
  const std::vector<program::Constant> earlier = std::exchange(constants_, {});
  for (const auto& [name, text] : as_edited().texts) {
    for (program::Constant& constant : program::constants_in(text, program::definitions_of(flags_, options))) {
      if (std::ranges::count(constants_, constant.name, &program::Constant::name) > 0) continue;
      const auto before = std::ranges::find(earlier, constant.name, &program::Constant::name);
      if (before != earlier.end() && before->value != constant.value) changed_.erase(constant.name);
      constants_.push_back(std::move(constant));
    }
  }
}

double OpenProgram::value_of(const program::Constant& constant) const {
  const auto changed = changed_.find(constant.name);
  return changed == changed_.end() ? constant.value : changed->second;
}

void OpenProgram::change_constants(const program::ConstantValues& values) {
  for (const program::Constant& constant : constants_) {
    const auto value = values.find(constant.name);
    if (value == values.end()) continue;
    changed_[constant.name] = constant.is_whole ? std::round(value->second) : value->second;
    if (changed_[constant.name] == constant.value) changed_.erase(constant.name);
  }
  if (!is_untrusted) run();
}

void OpenProgram::write_constants() {
  for (OpenFile& each : files) {
    if (is_source(each))
      each.document.edit(program::with_values(each.text(), changed_, program::definitions_of(flags_, options)));
  }
  changed_.clear();
  since_edit_.emplace();
  find_constants();
}

std::string OpenProgram::title() const {
  const std::string& name = files.front().name();
  return one_line(is_lesson() ? name.substr(user_code::builtin_prefix.size())
                              : std::filesystem::path(name).filename().string());
}

bool OpenProgram::is_lesson() const { return files.front().name().starts_with(user_code::builtin_prefix); }

// A scene's texts belong to no files, so their folders become folders to look for headers in.
program::SavedProgram OpenProgram::saved() const {
  inspect::Program program = as_edited();
  std::vector<std::string>& folders = program.include_folders;
  for (std::string& folder : folders) folder = std::filesystem::absolute(folder);
  for (const OpenFile& each : files) {
    const std::string folder = each.document.file().parent_path();
    if (is_source(each) && !folder.empty() && std::ranges::count(folders, folder) == 0)
      folders.insert(folders.begin(), folder);
  }
  return {program, options.arguments, changed_};
}

}  // namespace warpscope::ui
