#pragma once

#include "workloads/stack/io/fits_files.hpp"

namespace warpscope::test {

// Stacks files as the command does, in a folder that holds a copy of saved/: files as their own tools write them.
class StackSaved : public ::testing::Test {
 protected:
  StackSaved();

  // `inputs` are names in that folder, with spaces between them.
  [[nodiscard]] std::shared_ptr<const Problem> prepare(const std::string& inputs, Values values = {}) const;
  Numbers result(const std::string& inputs, const Values& values = {});
  // The first value of each plane of the result.
  Numbers plane_values(const std::string& inputs, const Values& values = {});
  // Checks the output's name, runs, and saves. Returns the file's path.
  std::string save(const std::string& inputs, const std::string& name, const Values& values = {});
  // Reads a file with all its images kept apart.
  static stack::Cube read_back(const std::string& path);
  void add(const std::string& name, const std::string& bytes) const;

  stack::StackWorkload workload;
  Context context{gpu::Probe{}};
  Folder folder;
};

}  // namespace warpscope::test
