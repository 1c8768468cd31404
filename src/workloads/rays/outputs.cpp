#include "workloads/rays/outputs.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files/output_file.hpp"
#include "core/files/output_name.hpp"
#include "workloads/rays/analysis.hpp"
#include "workloads/rays/io/results_file.hpp"

namespace warpscope::rays {
namespace {

void check_output_name(const std::filesystem::path& path) { require_format(path, {".csv"}, "a cross-section"); }

void save_cross_sections(const Problem& problem, const Run& run, const std::filesystem::path& path,
                         Context& /*context*/) {
  write_csv(as_rays(problem), results_of(run), path);
}

void check_profile_name(const std::filesystem::path& path) { require_format(path, {".csv"}, "a range profile"); }

void require_frequency_sweep(const Problem& problem, const std::filesystem::path& path) {
  if (as_rays(problem).frequencies.size() >= fewest_profile_frequencies) return;
  throw BadInput(path.string() + ": a range profile needs four frequencies or more, such as --freq 8GHz:12GHz:auto");
}

void save_range_profiles(const Problem& problem, const Run& run, const std::filesystem::path& path,
                         Context& /*context*/) {
  require_frequency_sweep(problem, path);
  const RaysProblem& rays = as_rays(problem);
  const Results results = results_of(run);
  OutputFile file(path);
  file.write("theta_deg,phi_deg,range_m,vv_dbsm,hh_dbsm,vh_dbsm,hv_dbsm\n");
  for (std::int64_t direction = 0; direction < results.directions(); ++direction) {
    std::array<RangeProfile, channels> profiles;
    for (int channel = 0; RangeProfile& each : profiles) each = range_profile(rays, results, direction, channel++);
    for (std::size_t point = 0; const double range : profiles.front().metres) {
      std::string line = fmt::format("{:.12g},{:.12g},{:.9g}", rays.theta(direction), rays.phi(direction), range);
      for (const RangeProfile& each : profiles) line += fmt::format(",{:.4f}", each.dbsm[point]);
      file.write(line + '\n');
      ++point;
    }
  }
  file.commit();
}

}  // namespace

std::vector<Output> outputs() {
  return {{.check_name = check_output_name, .save = save_cross_sections},
          {"profile", "Save each direction's range profile as CSV", check_profile_name, save_range_profiles,
           require_frequency_sweep}};
}

}  // namespace warpscope::rays
