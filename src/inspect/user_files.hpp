#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "inspect/program.hpp"
#include "inspect/report.hpp"

namespace warpscope::inspect {

enum class Language { cuda, cpp, c };

// By the file's extension. Throws BadInput if it is none of them.
Language language_of(const std::string& file);

// Throws BadInput unless each source, and the submission, is a text that a compiler can read, and each folder exists.
void require_readable(const Program& program);

// Whether `path` lies under `folder`, going by their spelling alone.
bool is_under(const std::filesystem::path& path, const std::filesystem::path& folder);

// Tells the user's files from those of libraries and those that the build made, and quotes their lines.
class UserFiles {
 public:
  UserFiles(const Program& program, const std::vector<std::string>& header_folders,
            const std::filesystem::path& build_folder);

  // In each spelling that a compiler may use.
  [[nodiscard]] const std::vector<std::string>& library_folders() const { return library_folders_; }

  // The name under which the user knows the file that a compiler calls `path`. Empty if the file is not theirs.
  const std::string& name_of(const std::string& path);
  // Of all the paths that have been asked about.
  [[nodiscard]] const std::map<std::string, std::string>& names() const { return names_; }

  // The place is not known() if the file is not the user's.
  Place place(const std::string& path, int line);
  // The same, for a file that is given by what name_of() returned.
  Place named_place(const std::string& name, int line);

  // The first line that has this identifier, in the submission or else in the sources.
  Place first_mention(const std::string& identifier);

 private:
  [[nodiscard]] std::string find_name(const std::string& path) const;
  const std::vector<std::string>& lines_in(const std::string& name);

  std::vector<std::string> sources_;
  std::map<std::string, std::string> texts_;
  std::vector<std::filesystem::path> own_folders_;
  std::vector<std::string> library_folders_;
  std::filesystem::path build_folder_;
  std::map<std::string, std::string> names_;
  std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace warpscope::inspect
