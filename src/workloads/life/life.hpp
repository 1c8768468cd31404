#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::life {

// The Game of Life and its relatives, as the engine sees them.
class LifeWorkload : public Workload {
 public:
  LifeWorkload();

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token stop) const override;
  [[nodiscard]] std::shared_ptr<const Problem> adjust(const Problem& previous, const Values& values) const override;

  [[nodiscard]] std::vector<Job> presets(Where where) const override;
  [[nodiscard]] std::vector<Job> bench_jobs(Where where) const override;
  [[nodiscard]] std::vector<Job> verify_jobs() const override;
  [[nodiscard]] Values small_job_like(const Problem& problem) const override;
  [[nodiscard]] std::vector<Job> size_sweep(const Problem& problem) const override;

  void seed(const Problem& problem, Run& run, Context& context) const override;
  [[nodiscard]] std::vector<double> take_readings(const Run& run, Context& context) const override;
  void paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const override;
  [[nodiscard]] Region subject(const Problem& problem, const Run& run, Context& context) const override;
  [[nodiscard]] Region opening_view(const Problem& problem, const Run& run) const override;

  [[nodiscard]] Json report(const Problem& problem, const Run& run, Context& context) const override;
  void check_output_name(const std::filesystem::path& path) const override;
  void save(const Problem& problem, const Run& run, const std::filesystem::path& path, Context& context) const override;
  void save_further(const Parameter& output, const Problem& problem, const Run& run, const std::filesystem::path& path,
                    Context& context) const override;
};

}  // namespace warpscope::life
