#include "workloads/rays/outputs.hpp"

#include "core/files/output_name.hpp"
#include "workloads/rays/io/results_file.hpp"

namespace warpscope::rays {
namespace {

void check_output_name(const std::filesystem::path& path) { require_format(path, {".csv"}, "a cross-section"); }

void save_cross_sections(const Problem& problem, const Run& run, const std::filesystem::path& path,
                         Context& /*context*/) {
  write_csv(as_rays(problem), results_of(run), path);
}

}  // namespace

std::vector<Output> outputs() { return {{.check_name = check_output_name, .save = save_cross_sections}}; }

}  // namespace warpscope::rays
