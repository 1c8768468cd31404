#pragma once

#include "engine/model/open_fields.hpp"
#include "workloads/life/model/problem.hpp"

// The limits on the memory and the coordinates of a growing board.
namespace warpscope::life {

// The furthest that a cell may be from the origin, so that a tile's coordinates fit in 32 bits.
constexpr std::int64_t furthest_cell = 100'000'000'000;

// Returns the bytes that a run may allocate in addition to the `held` bytes that it has already.
double room_beside(double held, const LifeProblem& problem, Where where);

OutOfRoom out_of_room(const LifeProblem& problem, Where where, std::int64_t generation);

// Throws BadInput if a format that spells out every empty cell would take hours over this part of a growing board.
void require_compact(const Region& region, const std::filesystem::path& path);

// Throws OutOfRoom if the region reaches beyond `furthest_cell`.
void require_within_coordinate_limit(const Region& region);

}  // namespace warpscope::life
