#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "user_code/contract/source.hpp"

namespace warpscope::ui {

// The text in an editor, and its file. Unsaved text is kept in a draft, a file in the user's state folder. A
// call that throws leaves the text as it was.
class KernelDocument {
 public:
  using Reader = std::function<user_code::Source(const std::string& name)>;

  // `subject` starts the names of its drafts. `read` takes a file's name, or "builtin:NAME".
  KernelDocument(std::string subject, Reader read) : subject_(std::move(subject)), read_(std::move(read)) {}
  explicit KernelDocument(const user_code::Contract& contract)
      : KernelDocument(contract.workload, std::bind_front(user_code::read_source, std::cref(contract))) {}
  KernelDocument(const KernelDocument&) = delete;
  KernelDocument& operator=(const KernelDocument&) = delete;
  ~KernelDocument() { keep_draft_at_exit(); }

  [[nodiscard]] const user_code::Source& source() const { return source_; }  // unnamed until something is opened
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }  // empty if it has none
  [[nodiscard]] bool unsaved() const { return source_.text != saved_; }
  // A counter that goes up whenever the whole text is replaced, but not when it is edited.
  [[nodiscard]] int edition() const { return edition_; }

  // The next three functions replace the text. If the old text was unsaved, they return the path of the draft that
  // keeps it, and otherwise an empty path.
  //
  // Opens a file, or the example that "builtin:NAME" names.
  std::filesystem::path open(const std::string& name);
  // Takes a text from a scene. It belongs to no file, whatever its name, so saving cannot overwrite a file of that
  // name.
  std::filesystem::path adopt(const std::string& name, std::string text);
  // Reads the file again. If the file still has the text that was last saved, nothing changes.
  std::filesystem::path reload();

  void edit(std::string text) { source_.text = std::move(text); }
  void save(const std::filesystem::path& path);

  // Whether there are unsaved edits that the draft lacks. keep_draft() writes them.
  [[nodiscard]] bool draft_is_behind() const { return unsaved() && source_.text != drafted_; }
  void keep_draft();
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
  // Keeps any unsaved text as a draft, and says where on stderr. If that fails, it prints the text itself.
  void keep_draft_at_exit() noexcept;
  // This subject's drafts, newest first, without the draft of the present text.
  [[nodiscard]] std::vector<std::filesystem::path> drafts() const;

 private:
  std::filesystem::path replace(user_code::Source source, std::filesystem::path file);

  std::string subject_;
  Reader read_;
  user_code::Source source_;
  std::filesystem::path file_;
  std::string saved_;
  std::filesystem::path draft_;
  std::string drafted_;
  int edition_ = 0;
};

}  // namespace warpscope::ui
