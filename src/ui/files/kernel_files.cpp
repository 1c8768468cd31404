#include "ui/files/kernel_files.hpp"

#include "core/files/file_name.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::ui {

bool names_kernel(const std::string& path) { return extension_of(path) == ".cu"; }

std::size_t kernel_owner(const WorkloadList& workloads, const std::string& path, std::size_t preferred) {
  for (std::size_t turn = 0; turn < workloads.size(); ++turn) {
    const std::size_t index = (preferred + turn) % workloads.size();
    const own::Contract* contract = own::contract_of(*workloads[index]);
    if (contract != nullptr && own::is_written_for(*contract, own::read_source(*contract, path).text)) return index;
  }
  return preferred;
}

}  // namespace warpscope::ui
