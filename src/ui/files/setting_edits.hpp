#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "core/parameter.hpp"

namespace warpscope::ui {

// Edits that are kept in one of a problem's settings, and not in its state, such as samples that were moved by hand.
// Only a scene saves them. Any thread may call this.
class SettingEdits {
 public:
  explicit SettingEdits(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] bool unsaved(const Values& settings) const {
    const std::scoped_lock lock(mutex_);
    return settings.has(name_) && !(saved_.has(name_) && saved_.at(name_) == settings.at(name_));
  }
  // Call this when a scene with these settings has been saved or opened.
  void mark_saved(const Values& settings) {
    const std::scoped_lock lock(mutex_);
    saved_ = settings;
  }

 private:
  std::string name_;
  mutable std::mutex mutex_;
  Values saved_;
};

// A second base class for a WorkloadUi whose tools edit a setting. The window then guards those edits as it guards
// edits of a state. The setting must be absent while there are none.
class SettingEditor {
 public:
  explicit SettingEditor(std::string name) : edits_(std::make_shared<SettingEdits>(std::move(name))) {}

  // Null unless `ui` is a SettingEditor. The pointer is shared so that a command on the engine's thread can keep it.
  template <class Ui>
  [[nodiscard]] static std::shared_ptr<SettingEdits> edits_of(const Ui& ui) {
    const auto* const editor = dynamic_cast<const SettingEditor*>(&ui);
    return editor != nullptr ? editor->edits_ : nullptr;
  }

 private:
  std::shared_ptr<SettingEdits> edits_;
};

}  // namespace warpscope::ui
