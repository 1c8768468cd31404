#include "ui/files/kernel_files.hpp"

#include "core/files/file_name.hpp"
#include "program/active_code.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::ui {

bool names_kernel(const std::string& path) { return extension_of(path) == ".cu"; }

bool holds_program(const std::string& path) {
  return user_code::line_with(program::active_code(user_code::read_source_file(path).text, {}), "main") != 0;
}

std::size_t kernel_owner(const WorkloadList& workloads, const std::string& path, std::size_t preferred) {
  for (std::size_t turn = 0; turn < workloads.size(); ++turn) {
    const std::size_t index = (preferred + turn) % workloads.size();
    const user_code::Contract* contract = user_code::contract_of(*workloads[index]);
    if (contract != nullptr && user_code::is_written_for(*contract, user_code::read_source(*contract, path).text))
      return index;
  }
  return preferred;
}

}  // namespace warpscope::ui
