#pragma once

#include "engine/model/open_fields.hpp"
#include "workloads/life/model/problem.hpp"

// The limits of a run that grows.
namespace warpscope::life {

// Tiles are numbered in 32 bits.
constexpr std::int64_t furthest_cell = 100'000'000'000;

// The bytes that a run may allocate while it still holds `held`.
double room_beside(double held, const LifeProblem& problem, Where where);

OutOfRoom out_of_room(const LifeProblem& problem, Where where, std::int64_t generation);

// Throws BadInput if a format that spells out every empty cell would take hours over this part of a growing board.
void require_compact(const Region& region, const std::filesystem::path& path);

// Throws OutOfRoom if the region passes `furthest_cell`.
void require_near(const Region& region);

}  // namespace warpscope::life
