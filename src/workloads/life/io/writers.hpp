#pragma once

#include <filesystem>
#include <string>

#include "engine/data/context.hpp"
#include "workloads/life/io/credits.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

using Writer = void (*)(const LifeProblem&, const Run&, const std::filesystem::path&, Context&);

// By the extension. Throws BadInput for one that promises a format which is not written.
Writer writer_for(const std::filesystem::path& path);

// These two give the place, generation, rule and board that let Golly and us continue from the file.
void write_rle(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);
void write_macrocell(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);

void write_plaintext(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);
// One pixel a cell.
void write_bitmap(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context);

// Throws BadInput if the readers would refuse the run's generation, or the place of its live cells.
void require_within_reach(const LifeProblem& problem, const Run& run, const Region& extent,
                          const std::filesystem::path& path);

std::string rule_and_board(const LifeProblem& problem);
Credits credits_of(const LifeProblem& problem);

}  // namespace warpscope::life
