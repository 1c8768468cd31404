#include "ui/editor/kernel_document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "ui/files/state_folder.hpp"

namespace warpscope::ui {
namespace {

void write_whole(const std::filesystem::path& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace

void KernelDocument::keep_draft_at_exit() noexcept {
  try {
    keep_draft();
    if (unsaved()) tell_user("your unsaved kernel is kept in " + draft_.string());
  } catch (const std::exception& error) {
    tell_user(describe(error) + ". Your unsaved kernel was:\n" + source_.text);
  }
}

std::filesystem::path KernelDocument::replace(user_code::Source source, std::filesystem::path file) {
  keep_draft();
  const std::filesystem::path kept = unsaved() ? draft_ : "";
  source_ = std::move(source);
  file_ = std::move(file);
  saved_ = source_.text;
  draft_.clear();
  drafted_.clear();
  ++edition_;
  return kept;
}

std::filesystem::path KernelDocument::open(const std::string& name) {
  const bool builtin = name.starts_with(user_code::builtin_prefix);
  return replace(read_(name), builtin ? "" : std::filesystem::absolute(name).lexically_normal());
}

std::filesystem::path KernelDocument::adopt(const std::string& name, std::string text) {
  // The editor would show the text only up to a zero byte, and nvcc would build it all.
  if (text.size() > user_code::longest_source || text.find('\0') != std::string::npos)
    throw BadInput("the scene's kernel is left out: it has a zero byte, or is over 256 KiB");
  const std::string title = std::filesystem::path(name).filename().string();
  return replace({title.empty() ? "kernel.cu" : title, std::move(text)}, {});
}

std::filesystem::path KernelDocument::reload() {
  user_code::Source source = read_(file_.string());
  return source.text == saved_ ? "" : replace(std::move(source), file_);
}

void KernelDocument::save(const std::filesystem::path& path) {
  if (extension_of(path) != ".cu" && path != file_)
    throw BadInput(path.string() + ": a kernel is CUDA source; end the name in .cu");
  write_whole(path, source_.text);
  file_ = std::filesystem::absolute(path).lexically_normal();
  source_.name = file_.string();
  source_.folder = file_.parent_path();
  saved_ = source_.text;
  std::error_code never_written;
  if (draft_ != file_) std::filesystem::remove(draft_, never_written);
  draft_.clear();
  drafted_.clear();
}

void KernelDocument::keep_draft() {
  if (!draft_is_behind()) return;
  if (draft_.empty()) draft_ = new_draft(subject_, fmt::format("-{}.cu", edition_));
  std::error_code reported_below;
  std::filesystem::create_directories(draft_.parent_path(), reported_below);
  write_whole(draft_, source_.text);
  drafted_ = source_.text;
}

std::vector<std::filesystem::path> KernelDocument::drafts() const {
  std::vector<std::filesystem::path> paths;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(drafts_folder(), no_folder)) {
    const std::filesystem::path& path = entry.path();
    if (path.filename().string().starts_with(subject_ + '-') && path.extension() == ".cu" && path != draft_)
      paths.push_back(path);
  }
  std::ranges::sort(paths, std::greater{});
  return paths;
}

}  // namespace warpscope::ui
