#include "workloads/life/parameters.hpp"

#include "workloads/life/io/library.hpp"
#include "workloads/life/model/problem.hpp"

namespace warpscope::life {

const std::vector<Parameter>& parameters() {
  using Role = Parameter::Role;
  static const std::vector<Parameter> all = {
      {.name = "pattern",
       .label = "Pattern",
       .help = "An RLE, plaintext, Life 1.0x, macrocell or MCell file, an apgcode such as xq4_153, or one of the "
               "library, such as builtin:acorn",
       .initial = "",
       .role = Role::input},
      {.name = "rule",
       .label = "Rule",
       .help = "The neighbour counts at which a cell is born (B) and survives (S), or a rule of another family as "
               "Golly spells it",
       .initial = "B3/S23",
       .role = Role::live,
       .suggestions = {"B3/S23\tLife", "B36/S23\tHighLife", "B3678/S34678\tDay & Night", "B2/S\tSeeds",
                       "B3/S12345\tMaze", "B4678/S35678\tAnneal", "B35678/S5678\tDiamoeba", "B3/S2-i34q\ttlife",
                       "B2/S34H\tHexagonal Life", "/2/3\tBrian's Brain", "345/2/4\tStar Wars",
                       "R5,C0,M1,S34..58,B34..45,NM\tBosco's rule", "R4,C0,M1,S41..81,B41..81,NM\tMajority",
                       "B2-a/S12\tJust Friends", "B1357/S1357\tReplicator", "B13/S13V\tParity"}},
      {.name = "edge",
       .label = "Edge",
       .help =
           "On a torus, opposite edges meet. Beyond dead edges, nothing lives. A growing board is the unbounded plane",
       .initial = "torus",
       .role = Role::live,
       .choices = {"torus", "dead", "grow"}},
      {.name = "size",
       .label = "Size",
       .help = "The board's width and height, or the soup's on a growing board",
       .initial = Size{1024, 1024},
       .min = 1,
       .max = longest_side,
       .unit = "cells",
       .suggestions = {"256x256", "1024x1024", "4096x4096", "16384x16384", "65536x65536"}},
      {.name = "place",
       .label = "Place",
       .help = "The column and row of the pattern's corner, as X,Y. Without it, the pattern goes where Golly puts it",
       .initial = ""},
      {.name = "soup",
       .label = "Soup",
       .help = "The fraction of cells that start alive, at random. Under a pattern it is 0 unless given",
       .initial = 0.5,
       .min = 0,
       .max = 1},
      {.name = "seed",
       .label = "Seed",
       .help = "One seed gives one soup, in every implementation and on every machine",
       .initial = std::int64_t{1},
       .min = 0,
       .max = std::numeric_limits<std::int64_t>::max()},
      {.name = "generation",
       .label = "First generation",
       .help = "The number of the generation that the run starts at. A pattern's file may give another",
       .initial = std::int64_t{0},
       .min = 0,
       .max = furthest},
      {.name = "corner",
       .label = "Corner",
       .help = "Where a growing board's column 0, row 0 lies in Golly's coordinates, as X,Y. It decides the position "
               "in a saved pattern",
       .initial = ""},
      {.name = "memory",
       .label = "Memory",
       .help = "The most that a growing board may take, or 0 for all that is free",
       .initial = std::int64_t{0},
       .role = Role::live,
       .min = 0,
       .max = 1 << 20,
       .unit = "MiB"},
      {.name = "steps",
       .label = "Steps",
       .help = "The generations to run; 0 converts a file",
       .initial = std::int64_t{0},
       .role = Role::length,
       .min = 0,
       .max = most_steps},
  };
  return all;
}

}  // namespace warpscope::life
