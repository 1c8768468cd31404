#pragma once

#include <filesystem>
#include <string>

#include "engine/data/context.hpp"
#include "workloads/life/io/credits.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

using Writer = void (*)(const LifeProblem&, const Run&, const std::filesystem::path&, Context&);

// Chooses the writer by the path's extension. Throws BadInput if the extension names a format that cannot be written.
Writer writer_for(const std::filesystem::path& path);

// These two also write the position, generation, rule and board, so that Golly or Warpscope can continue from the file.
void write_rle(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);
void write_macrocell(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);

void write_plaintext(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);
// One pixel a cell.
void write_bitmap(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);

// Throws BadInput if the format that `path` names cannot hold the problem's rule, or live cells that cover `extent`.
void require_format_holds(const LifeProblem& problem, const Region& extent, const std::filesystem::path& path);

// Throws BadInput if the readers would refuse the run's generation, or the place of its live cells.
void require_within_file_limits(const LifeProblem& problem, const Run& run, const Region& extent,
                                const std::filesystem::path& path);

std::string rule_and_board(const LifeProblem& problem);
Credits credits_of(const LifeProblem& problem);

}  // namespace warpscope::life
