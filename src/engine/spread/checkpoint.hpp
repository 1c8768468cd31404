#pragma once

#include <filesystem>
#include <fstream>
#include <map>

#include "engine/spread/spread_job.hpp"

namespace warpscope {

// Everything that a job's results depend on, by name: its settings, and a digest in place of each input file's name.
using JobIdentity = std::map<std::string, std::string>;
JobIdentity identity_of(const Workload& workload, const Problem& problem, const std::string& implementation);

// The results of a job's finished tasks, in a file that only grows. Its first line is the job's identity, as JSON. Each
// record then has some tasks' first number and count, their results, and a digest of both.
class Checkpoint {
 public:
  Checkpoint(std::filesystem::path path, JobIdentity identity, const SpreadJob::Facts& facts);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Returns false if there is no such file. Throws BadInput if it is not this job's.
  bool open_to_resume();
  // Visits the records of a file that was opened, up to the first that is damaged or cut short. add() goes on from
  // there.
  void read(const std::function<void(Tasks, std::string_view)>& visit);

  // The first call makes the file. The job can do without it, so a failure is only a warning.
  void add(Tasks tasks, std::string_view results);
  void remove();

 private:
  std::filesystem::path path_;
  JobIdentity identity_;
  const SpreadJob::Facts& facts_;
  std::ifstream earlier_;
  std::ofstream file_;
  bool exists_ = false;
};

}  // namespace warpscope
