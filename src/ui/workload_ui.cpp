#include "ui/workload_ui.hpp"

#include "core/error.hpp"

namespace warpscope::ui {

std::size_t reader_of(const std::vector<WorkloadEntry>& entries, const std::string& path, std::size_t preferred) {
  std::optional<std::size_t> first;
  for (std::size_t turn = 0; turn < entries.size(); ++turn) {
    const std::size_t index = (preferred + turn) % entries.size();
    const Workload& workload = *entries[index].workload;
    if (workload.parameter(Parameter::Role::input) == nullptr) continue;
    if (workload.recognises(path)) return index;
    if (!first) first = index;
  }
  if (!first) throw BadInput(path + ": no workload reads files");
  return *first;
}

}  // namespace warpscope::ui
