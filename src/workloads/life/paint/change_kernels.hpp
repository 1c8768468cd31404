#pragma once

#include "engine/data/context.hpp"
#include "workloads/life/paint/changes.hpp"

namespace warpscope::life {

// Copies the history of each tile that both maps have from `from` to `to`. The other tiles of `to` start with no
// history.
void copy_history(const ChangeMap& to, const ChangeMap& from, Where where, const Context& context);

// Hashes the band's cells into the `fresh` signatures of their tiles. Empty cells add nothing.
void hash_tiles(const ChangeMap& change_map, const Band& band, const Context& context);

// How the board that has just been hashed relates to the board that was seen before it.
enum class Transition { start, next_generation, same_generation, unrelated };

// Compares each tile's fresh signature with its previous one, and records in its history whether it changed.
void note_changes(const ChangeMap& change_map, Transition transition, Where where, const Context& context);

}  // namespace warpscope::life
