#pragma once

#include <vector>

#include "simulator/program/operation.hpp"

namespace warpscope::simulator {

// Operations that always run one after another.
struct BasicBlock {
  int begin = 0;
  int end = 0;
  bool falls_through = false;  // then the next block is its first successor
  std::vector<int> successors;
  std::vector<int> predecessors;
};

struct FlowGraph {
  std::vector<BasicBlock> blocks;
  std::vector<int> block_of;  // for each operation
};

FlowGraph flow_graph_of(const Routine& routine);

// The places to which an operation may jump.
template <class AnyRoutine, class AnyOperation>
auto targets_of(AnyRoutine& routine, AnyOperation& operation) {
  using Targets = decltype(std::span(routine.tables[0]));
  if (operation.kind == Operation::Kind::branch_table) return Targets(routine.tables[operation.target]);
  return operation.kind == Operation::Kind::branch ? Targets(&operation.target, 1) : Targets();
}

}  // namespace warpscope::simulator
