#pragma once

#include "engine/data/context.hpp"
#include "workloads/life/paint/changes.hpp"

namespace warpscope::life {

// Gives `to` what `from` knows of its tiles, and nothing for the others.
void carry_tiles(const Recall& to, const Recall& from, Where where, const Context& context);

// Adds the band's cells to their tiles' fresh signatures. Empty cells add nothing.
void sign_tiles(const Recall& recall, const Band& band, const Context& context);

// How the cells that were signed follow from those before.
enum class Sequel { start, next_generation, same_generation, unrelated };

// Notes which tiles have changed.
void note_changes(const Recall& recall, Sequel sequel, Where where, const Context& context);

}  // namespace warpscope::life
