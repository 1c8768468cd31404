#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "user_code/contract/source.hpp"

namespace warpscope::ui {

// The text in the kernel editor, and its file. Text that is in no file is kept in a draft, in the user's state folder.
// A call that throws leaves the text as it was.
class KernelDocument {
 public:
  explicit KernelDocument(const user_code::Contract& contract) : contract_(contract) {}
  KernelDocument(const KernelDocument&) = delete;
  KernelDocument& operator=(const KernelDocument&) = delete;
  ~KernelDocument() { leave(); }

  [[nodiscard]] const user_code::Source& source() const { return source_; }  // with no name until something is opened
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }  // empty if it has none
  [[nodiscard]] bool unsaved() const { return source_.text != saved_; }
  // Goes up whenever the text is replaced, and not edited.
  [[nodiscard]] int edition() const { return edition_; }

  // These three return the draft that keeps the text that they replace, if one was needed.
  // A file, or "builtin:NAME".
  std::filesystem::path open(const std::string& name);
  // Text from a scene. It belongs to no file, whatever its name.
  std::filesystem::path adopt(const std::string& name, std::string text);
  // Reads the file again. If it is as it was saved, nothing changes.
  std::filesystem::path reload();

  void edit(std::string text) { source_.text = std::move(text); }
  void save(const std::filesystem::path& path);

  [[nodiscard]] bool draft_is_behind() const { return unsaved() && source_.text != drafted_; }
  void keep_draft();
  // As the program ends: keeps any unsaved text, and says where on stderr.
  void leave() noexcept;
  // The workload's, newest first.
  [[nodiscard]] std::vector<std::filesystem::path> drafts() const;

 private:
  std::filesystem::path replace(user_code::Source source, std::filesystem::path file);

  const user_code::Contract& contract_;
  user_code::Source source_;
  std::filesystem::path file_;
  std::string saved_;
  std::filesystem::path draft_;
  std::string drafted_;
  int edition_ = 0;
};

}  // namespace warpscope::ui
