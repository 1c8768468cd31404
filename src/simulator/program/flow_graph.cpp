#include "simulator/program/flow_graph.hpp"

namespace warpscope::simulator {
namespace {

bool ends_block(const Operation& operation) {
  using enum Operation::Kind;
  const Operation::Kind kind = operation.kind;
  return kind == branch || kind == branch_table || kind == ret || kind == exit || kind == trap || kind == refuse;
}

}  // namespace

FlowGraph flow_graph_of(const Routine& routine) {
  const auto count = static_cast<int>(routine.operations.size());
  std::vector<bool> starts_block(count + 1);
  starts_block[0] = true;
  for (int index = 0; index < count; ++index) {
    if (ends_block(routine.operations[index])) starts_block[index + 1] = true;
    for (const int target : targets_of(routine, routine.operations[index])) starts_block[target] = true;
  }

  FlowGraph graph;
  for (int index = 0; index < count; ++index) {
    if (starts_block[index]) graph.blocks.push_back({.begin = index});
    graph.blocks.back().end = index + 1;
    graph.block_of.push_back(static_cast<int>(graph.blocks.size()) - 1);
  }
  for (int index = 0; index < std::ssize(graph.blocks); ++index) {
    BasicBlock& block = graph.blocks[index];
    const Operation& last = routine.operations[block.end - 1];
    block.falls_through = !ends_block(last) || last.guarded;
    if (block.falls_through) block.successors.push_back(index + 1);
    for (const int target : targets_of(routine, last)) block.successors.push_back(graph.block_of[target]);
    for (const int successor : block.successors) graph.blocks[successor].predecessors.push_back(index);
  }
  return graph;
}

}  // namespace warpscope::simulator
