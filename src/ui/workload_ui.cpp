#include "ui/workload_ui.hpp"

#include "core/error.hpp"

namespace warpscope::ui {

std::size_t reader_of(const std::vector<WorkloadEntry>& entries, const std::string& path, std::size_t preferred) {
  const auto reads = [&](std::size_t index) {
    return entries[index].workload->parameter(Parameter::Role::input) != nullptr;
  };
  const auto recognises = [&](std::size_t index) { return reads(index) && entries[index].workload->recognises(path); };
  if (recognises(preferred)) return preferred;
  for (std::size_t index = entries.size(); index-- > 0;) {
    if (recognises(index)) return index;
  }
  for (std::size_t turn = 0; turn < entries.size(); ++turn) {
    if (const std::size_t index = (preferred + turn) % entries.size(); reads(index)) return index;
  }
  throw BadInput(path + ": no workload reads files");
}

}  // namespace warpscope::ui
