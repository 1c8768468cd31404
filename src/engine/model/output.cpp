#include "engine/model/output.hpp"

#include <vector>

#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/files/output_name.hpp"

namespace warpscope {

void Output::require_savable(const Problem& problem, const std::filesystem::path& path) const {
  check_name(path);
  std::vector<std::filesystem::path> kept = problem.input_files;
  if (continues_input)
    std::erase_if(kept, [&](const auto& input) { return extension_of(input) == extension_of(path); });
  require_not_input(path, kept);
  if (check_result != nullptr) check_result(problem, path);
  require_writable(path);
}

}  // namespace warpscope
