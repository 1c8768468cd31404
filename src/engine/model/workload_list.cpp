#include "engine/model/workload_list.hpp"

#include "core/error.hpp"

namespace warpscope {

std::size_t reader_of(const WorkloadList& workloads, const std::string& path, std::size_t preferred) {
  const auto reads = [&](std::size_t index) { return workloads[index]->parameter(Parameter::Role::input) != nullptr; };
  const auto recognises = [&](std::size_t index) { return reads(index) && workloads[index]->recognises(path); };
  if (recognises(preferred)) return preferred;
  for (std::size_t index = workloads.size(); index-- > 0;) {
    if (recognises(index)) return index;
  }
  for (std::size_t turn = 0; turn < workloads.size(); ++turn) {
    if (const std::size_t index = (preferred + turn) % workloads.size(); reads(index)) return index;
  }
  throw BadInput(path + ": no workload reads files");
}

}  // namespace warpscope
