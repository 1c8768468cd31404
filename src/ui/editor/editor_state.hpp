#pragma once

#include <optional>

#include "core/stopwatch.hpp"
#include "engine/scene/scene.hpp"
#include "ui/editor/kernel_document.hpp"
#include "ui/files/file_watch.hpp"
#include "user_code/live/builder.hpp"
#include "user_code/live/user_implementation.hpp"

namespace warpscope::ui {

class Workspace;

// One user's kernel in a tab: its text, its progress through the compiler and the check, and the implementation that
// runs it in a pane. The text never passes through the engine or the GPU, so it can be saved even after they have
// failed. Errors here become notices, and are not thrown.
class EditorState {
 public:
  EditorState(Workspace& workspace, const user_code::Contract& contract, std::string name);

  [[nodiscard]] const user_code::Contract& contract() const { return contract_; }
  [[nodiscard]] const Implementation& implementation() const { return implementation_; }
  [[nodiscard]] const user_code::Channel& channel() const { return *channel_; }
  [[nodiscard]] const KernelDocument& document() const { return document_; }
  [[nodiscard]] bool has_text() const { return document_.edition() > 0; }
  [[nodiscard]] const user_code::Builder::Status& status() const { return status_; }
  [[nodiscard]] bool has_card() const;
  // Whether the text came from a scene, and the user has not yet chosen to run it.
  [[nodiscard]] bool untrusted() const { return untrusted_; }
  // Whether frames must keep coming though there is no input.
  [[nodiscard]] bool busy() const { return !draft_failed_ && document_.draft_is_behind(); }

  // run() compiles the text, checks it and runs it in a pane. open() and save() call it too, except that save() does
  // not run an untrusted text.
  void open(const std::string& name);
  void open_copy(const std::string& name, std::string text);  // of a text that has no file
  void save(const std::filesystem::path& path);
  void run();
  void edit(std::string text);
  void keep_draft_at_exit() { document_.keep_draft_at_exit(); }

  // The kernel's name and text as a scene stores them: as the knobs of user_code::saved_kernel().
  [[nodiscard]] Values as_knobs() const;
  // The reverse of as_knobs(), which does not run the text. Returns false, and shows a notice, if the new text is
  // refused or the present text could not be kept as a draft.
  bool take_from(const Values& kernel);

  // Call it once a frame. It reloads a changed file, writes the draft, and installs a finished build.
  void update();

  bool editing = false;         // the Source tab shows the editor
  bool show_requested = false;  // asks the layout to switch to the Source tab
  double time_limit;            // in seconds, for one launch

 private:
  bool attempt(const std::function<void()>& action);
  void tell_of_draft(const std::filesystem::path& draft);
  void follow_file();
  void keep_draft();
  void install(const user_code::Builder::CompiledKernel& compiled);

  Workspace& workspace_;
  const user_code::Contract& contract_;
  std::shared_ptr<user_code::Channel> channel_ = std::make_shared<user_code::Channel>();
  Implementation implementation_;
  KernelDocument document_;
  std::optional<FileWatch> watch_;
  std::optional<user_code::Builder> builder_;  // from the first run on
  user_code::Builder::Status status_;
  Stopwatch since_draft_;
  bool draft_failed_ = false;  // the next edit tries again
  bool told_of_failed_draft_ = false;
  bool untrusted_ = false;
  bool chooses_pane_ = false;  // make the kernel's pane the chosen one, as soon as a snapshot has it
};

}  // namespace warpscope::ui
