#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/files/output_file.hpp"
#include "inspect/report.hpp"

namespace warpscope::inspect {

// The first thing that is wrong with a program, if anything is.
Note main_complaint(const Report& report);

// A CSV file with a row for each submission. Each row is saved as it is added, so an interrupted run keeps them all.
class MarksFile {
 public:
  explicit MarksFile(std::filesystem::path path);

  void add(const std::string& submission, const Report& report);

 private:
  std::filesystem::path path_;
  std::string text_;
  std::optional<OutputFile> stream_;  // for a pipe or standard output, which cannot be written afresh
};

}  // namespace warpscope::inspect
