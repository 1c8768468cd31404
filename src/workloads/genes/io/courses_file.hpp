#pragma once

#include "core/files/text_reader.hpp"
#include "workloads/genes/model/courses.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// Throws BadInput.
Courses read_courses(TextReader text, const Network& network);

}  // namespace warpscope::genes
