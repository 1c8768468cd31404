#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "core/stopwatch.hpp"
#include "engine/session/engine.hpp"
#include "program/program_scene.hpp"
#include "ui/editor/code_editor.hpp"
#include "ui/editor/kernel_document.hpp"
#include "ui/files/file_watch.hpp"
#include "ui/program/task.hpp"

namespace warpscope::ui {

using NoticeSink = std::function<void(Notice)>;

// What the action throws becomes a notice.
void attempt_or_tell(const std::function<void()>& action, const NoticeSink& tell);

struct OpenFile {
  OpenFile();

  [[nodiscard]] const std::string& name() const { return document.source().name; }
  [[nodiscard]] const std::string& text() const { return document.source().text; }

  KernelDocument document;
  CodeEditor editor;
  std::optional<FileWatch> watch;
};

// One program of the Program tab: its texts, its constants, and its runs.
class OpenProgram {
 public:
  using Recorded = std::shared_ptr<const program::Recording>;

  // Reads the sources that have no text. Throws BadInput. It runs nothing.
  OpenProgram(const program::Request& request, NoticeSink tell);

  // Builds and runs the texts as they are, with the constants' values, in place of any run that is under way.
  void run();
  void stop();
  // Call it once a frame. Returns whether a new recording has become shown().
  bool update();
  [[nodiscard]] bool is_running() const { return task_.is_running(); }
  [[nodiscard]] bool busy() const;
  [[nodiscard]] TaskProgress progress() const { return task_.progress(); }

  // The latest run, even if it did not compile; the latest that compiled; and the one of those before it. Any may be
  // null.
  [[nodiscard]] const Recorded& latest() const { return latest_; }
  [[nodiscard]] const Recorded& shown() const { return shown_; }
  [[nodiscard]] const Recorded& last() const { return last_; }
  // Why the latest run could not be made, or did not end.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  // The end of what the latest run has printed so far.
  [[nodiscard]] std::string output() const;

  // The sources, and then any headers that have been opened.
  std::deque<OpenFile> files;
  std::size_t shown_file = 0;
  [[nodiscard]] OpenFile& file() { return files[shown_file]; }
  [[nodiscard]] bool is_source(const OpenFile& each) const;
  void edit(std::string text);
  // Saves the file on show, and runs the program.
  void save(const std::filesystem::path& path);
  // Shows a line in the editor, and opens its file if that is a header.
  void go_to(const inspect::Place& place);
  // Keeps unsaved text, and says where. Throws if it cannot.
  void keep_drafts();

  // Of all the sources, with each name once.
  [[nodiscard]] const std::vector<program::Constant>& constants() const { return constants_; }
  [[nodiscard]] const program::ConstantValues& changed_constants() const { return changed_; }
  [[nodiscard]] double value_of(const program::Constant& constant) const;
  // Runs the program with those values. The text is not edited.
  void change_constants(const program::ConstantValues& values);
  void write_constants();

  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool is_lesson() const;
  [[nodiscard]] program::SavedProgram saved() const;

  inspect::Options options;
  // It came from a scene, so only the Run button starts it.
  bool is_untrusted = false;

 private:
  struct Output;

  [[nodiscard]] inspect::Program as_edited() const;
  void find_constants();
  void follow_files();
  void attempt(const std::function<void()>& action) const { attempt_or_tell(action, tell_); }

  inspect::Program flags_;  // its sources give only their number
  NoticeSink tell_;
  std::vector<program::Constant> constants_;
  program::ConstantValues changed_;
  std::shared_ptr<Output> output_;
  Recorded latest_;
  Recorded shown_;
  Recorded last_;
  std::string obstacle_;
  std::optional<Stopwatch> since_edit_;  // until the edit is in a draft
  Task<Recorded> task_;
};

}  // namespace warpscope::ui
