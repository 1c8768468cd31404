#pragma once

#include "core/files/text_reader.hpp"
#include "workloads/genes/model/courses.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// Reads measured time courses from a table with a `time` column and a column for each measured gene. Throws BadInput.
Courses read_courses(TextReader text, const Network& network);

}  // namespace warpscope::genes
