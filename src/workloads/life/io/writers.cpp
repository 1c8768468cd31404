#include "workloads/life/io/writers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files/file_name.hpp"

namespace warpscope::life {

Writer writer_for(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".cells") return write_plaintext;
  if (extension == ".mc") return write_macrocell;
  if (extension == ".png") return write_bitmap;
  for (const char* other : {".lif", ".life", ".mcl", ".csv", ".json", ".gz"}) {
    if (extension != other) continue;
    throw BadInput(
        fmt::format("{}: a board is saved as RLE, plaintext, macrocell or PNG, not as {}; end the name in "
                    ".rle, .cells, .mc or .png",
                    path.string(), other));
  }
  return write_rle;
}

void require_within_file_limits(const LifeProblem& problem, const Run& run, const Region& extent,
                                const std::filesystem::path& path) {
  if (std::max({run.step(), std::abs(problem.corner.x + extent.x), std::abs(problem.corner.y + extent.y)}) > furthest) {
    throw BadInput(
        fmt::format("{}: the generation or the place is past the limit of 2×10^18, so the file would not open; go "
                    "back, or copy the cells into a new board",
                    path.string()));
  }
}

std::string rule_and_board(const LifeProblem& problem) {
  return to_text(problem.rule) + (problem.unbounded ? "" : to_text(problem.board));
}

Credits credits_of(const LifeProblem& problem) { return problem.pattern ? credits_of(*problem.pattern) : Credits{}; }

}  // namespace warpscope::life
