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

// A tab's own kernel: its text, its way through the compiler and the check, and its row. The text never passes through
// the engine or the GPU, so it can be saved whatever became of them. What fails here becomes a notice.
class EditorState {
 public:
  EditorState(Workspace& workspace, const user_code::Contract& contract, std::string name);

  [[nodiscard]] const user_code::Contract& contract() const { return contract_; }
  [[nodiscard]] const Implementation& implementation() const { return implementation_; }
  [[nodiscard]] const user_code::Channel& channel() const { return *channel_; }
  [[nodiscard]] const KernelDocument& document() const { return document_; }
  [[nodiscard]] bool has_text() const { return document_.edition() > 0; }
  [[nodiscard]] const user_code::Builder::Status& status() const { return status_; }
  // Whether the text came from a scene, and has not been run.
  [[nodiscard]] bool held() const { return held_; }
  // Whether frames must keep coming though there is no input.
  [[nodiscard]] bool busy() const { return !draft_failed_ && document_.draft_is_behind(); }

  // These three also run it.
  void open(const std::string& name);
  void save(const std::filesystem::path& path);
  void run();
  void edit(std::string text);
  void leave() { document_.leave(); }

  // What a scene holds of it: the knobs of user_code::saved_kernel().
  [[nodiscard]] Values as_knobs() const;
  // Takes the text from such knobs, without running it. False if the present text could not be kept as a draft.
  bool take_from(const Values& kernel);

  // Once a frame.
  void update();

  bool editing = false;  // the Source tab shows the editor
  bool wants_showing = false;
  int time_limit = static_cast<int>(user_code::usual_time_limit);

 private:
  bool attempt(const std::function<void()>& action);
  void tell_of_draft(const std::filesystem::path& draft);
  void follow_file();
  void keep_draft();
  void install(const user_code::Builder::Delivery& delivery);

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
  bool held_ = false;
  bool chooses_pane_ = false;
};

}  // namespace warpscope::ui
