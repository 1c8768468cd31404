#include "workloads/rays/outputs.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "workloads/rays/io/import.hpp"
#include "workloads/rays/io/results_file.hpp"

namespace warpscope::rays {
namespace {

void check_output_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (std::ranges::count(mesh_extensions, extension) > 0 || extension == ".png" || extension == ".json") {
    throw BadInput(path.string() + ": a cross-section is saved as CSV; end the name in .csv");
  }
}

void save_cross_sections(const Problem& problem, const Run& run, const std::filesystem::path& path,
                         Context& /*context*/) {
  write_csv(as_rays(problem), results_of(run), path);
}

}  // namespace

std::vector<Output> outputs() { return {{.check_name = check_output_name, .save = save_cross_sections}}; }

}  // namespace warpscope::rays
