#pragma once

#include <span>

#include "workloads/genes/model/views.hpp"

namespace warpscope::genes {

// Whether small disturbances of a steady state die away: that is, whether no eigenvalue of the Jacobian has a positive
// real part. `model` is one run, on the host. A disturbance that takes thousands of decay times to grow is not noticed.
bool is_stable(const Model& model, std::span<const float> levels);

}  // namespace warpscope::genes
