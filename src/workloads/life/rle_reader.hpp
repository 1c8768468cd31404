#pragma once

#include "core/text_reader.hpp"
#include "workloads/life/pattern.hpp"

namespace warpscope::life {

constexpr std::int64_t last_generation = 1'000'000'000'000'000'000;

// Reads a two-state pattern in run-length encoding. Throws BadInput with the file and line.
Pattern read_rle(TextReader& reader);

}  // namespace warpscope::life
