#pragma once

#include <imgui.h>

#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

namespace warpscope::ui {

// The inside of a dialog that asks for a file: a folder's entries, the recent files, and a field to type in.
class FilePicker {
 public:
  struct Task {
    std::string verb;  // the label of the button that confirms
    bool writes = false;
    std::string suggestion;               // the file name to start with
    std::vector<std::string> extensions;  // of the files to list; empty for all. "/" lets a folder be chosen
    // Maps the chosen path to the file that would be overwritten, if the two differ, as they do for a clip's frames.
    std::filesystem::path (*replaced)(const std::filesystem::path&) = nullptr;
  };

  void begin(Task task);
  // Returns the path once the user has confirmed one. It leaves ImGui's cursor beside its last button, where the caller
  // can add another.
  std::optional<std::string> draw(const std::vector<std::string>& recent);
  // Whether it is waiting for the file system. Only a later draw() takes the answer, so frames must keep coming.
  [[nodiscard]] bool waiting() const { return pending_.valid() || confirming_.valid(); }

 private:
  struct Entry {
    std::string name;
    bool folder = false;
  };
  struct Listing {
    std::vector<Entry> entries;
    std::string error;
  };

  // What a confirmed path turns out to be.
  struct Target {
    std::filesystem::path path;
    bool folder = false;
    bool replaces = false;
  };

  static Listing list(const std::filesystem::path& folder);
  void enter(const std::filesystem::path& folder);
  [[nodiscard]] bool listed(const Entry& entry) const;
  // These return whether the user asked to go ahead.
  bool draw_entries(ImVec2 size);
  bool draw_recent(const std::vector<std::string>& recent, ImVec2 size);
  void confirm();
  std::optional<std::string> take_confirmed();

  Task task_;
  std::filesystem::path folder_;
  std::future<Listing> pending_;
  std::future<Target> confirming_;
  Listing listing_;
  std::string typed_;
  bool shows_all_ = false;
  std::optional<std::string> about_to_replace_;
};

}  // namespace warpscope::ui
