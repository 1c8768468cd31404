#pragma once

#include <string>

#include "engine/model/workload.hpp"

// A teaching kernel is a file in a workload's kernels/ folder, which compiles alone. These functions join one to the
// rest of a program, from assets/programs/.
namespace warpscope {

// Whether the first of its sources is a teaching kernel.
bool has_teaching_kernel(const Implementation& implementation);

// Run::general_form(), but empty for an implementation that has no teaching kernel to depart from.
std::string general_form_of(const Implementation& implementation, const Run& run);

// The teaching kernel as a program that nvcc builds, with a reference loop, a check and timing. Throws BadInput if the
// implementation has none.
std::string whole_program(const Workload& workload, const Implementation& implementation);

// Writes that program to a file whose name ends in .cu, or to standard output for "-".
void export_program(const Workload& workload, const Implementation& implementation, const std::filesystem::path& path);

// Whether a user's kernel for this workload computes what its teaching kernels do.
bool takes_as_users_kernel(const Workload& workload);
// If so, this gives a teaching kernel with the host function that a user's kernel must have.
std::string as_users_kernel(const Workload& workload, const Implementation& implementation);

}  // namespace warpscope
