#pragma once

#include <memory>
#include <stop_token>

#include "workloads/genes/model/problem.hpp"

// From the user's values and files to a problem.
namespace warpscope::genes {

// Reads the files, unless `previous` has read the same ones. Throws BadInput.
std::shared_ptr<const GenesProblem> make_problem(const Values& values, const GenesProblem* previous = nullptr,
                                                 const std::stop_token& stop = {});

// make_problem() is these two in turn.
std::shared_ptr<const GenesProblem> make_problem_of_any_size(const Values& values,
                                                             const GenesProblem* previous = nullptr,
                                                             const std::stop_token& stop = {});
void require_one_piece(const GenesProblem& problem);

}  // namespace warpscope::genes
