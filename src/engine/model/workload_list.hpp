#pragma once

#include <memory>
#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope {

// The workloads of a program, in the order of its tabs. Warpscope's own list is in workloads/registry.hpp.
using WorkloadList = std::vector<std::shared_ptr<const Workload>>;

// The index of the workload that should open a file: `preferred` if it recognises the file, or else the last that
// does, or else the first from `preferred` on that reads files at all. Throws BadInput if none does.
std::size_t reader_of(const WorkloadList& workloads, const std::string& path, std::size_t preferred = 0);

}  // namespace warpscope
