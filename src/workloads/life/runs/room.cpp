#include "workloads/life/runs/room.hpp"

#include <fmt/format.h>

#include "core/host_memory.hpp"
#include "core/text.hpp"

namespace warpscope::life {
namespace {

// Returns the free memory, less a reserve that is enough to paint the board and to save it. Under a tight limit on the
// host's memory the board stays small, and so needs less of a reserve.
double free_to_grow(double held, Where where) {
  constexpr double kept = 8.0 * band_limit_bytes;
  if (where == Where::device) return gpu::free_device_bytes() - kept;
  const double free = free_host_bytes();
  return free - std::min(kept, (free + held) / 2);
}

}  // namespace

double room_beside(double held, const LifeProblem& problem, Where where) {
  return std::min(problem.memory_limit - held, free_to_grow(held, where));
}

OutOfRoom out_of_room(const LifeProblem& problem, Where where, std::int64_t generation) {
  const std::string limit = problem.memory_limit < free_to_grow(0, where)
                                ? fmt::format("the {} that --memory allows", format_bytes(problem.memory_limit))
                                : fmt::format("the free {} memory", where == Where::host ? "host" : "GPU");
  return OutOfRoom{fmt::format("the board outgrows {} at generation {}, and can be saved as it is", limit,
                               format_count(generation))};
}

void require_compact(const Region& region, const std::filesystem::path& path) {
  constexpr double most_cells = 2e10;
  if (static_cast<double>(region.width) * static_cast<double>(region.height) <= most_cells) return;
  throw BadInput(
      fmt::format("{}: the pattern spreads over {}x{} cells, too many to write one by one; save it as .rle or .mc",
                  path.string(), region.width, region.height));
}

void require_within_coordinate_limit(const Region& region) {
  if (region.empty() || std::max({-region.x, -region.y, region.right(), region.bottom()}) <= furthest_cell) return;
  throw OutOfRoom(fmt::format("a board grows to {} cells from where it began at most; save it, and open it again",
                              format_count(furthest_cell)));
}

}  // namespace warpscope::life
