#include "simulator/program/block_order.hpp"

#include <algorithm>

#include "simulator/program/flow_graph.hpp"

namespace warpscope::simulator {
namespace {

constexpr int unreached = -1;

// Each block's place in reverse postorder.
std::vector<int> ranks_in(const FlowGraph& graph) {
  std::vector<int> ranks(graph.blocks.size(), unreached);
  auto next_rank = static_cast<int>(graph.blocks.size());
  std::vector<std::pair<int, std::size_t>> stack{{0, graph.blocks[0].successors.size()}};
  ranks[0] = 0;
  while (!stack.empty()) {
    auto& [block, remaining] = stack.back();
    if (remaining == 0) {
      ranks[block] = --next_rank;
      stack.pop_back();
    } else if (const int next = graph.blocks[block].successors[--remaining]; ranks[next] == unreached) {
      ranks[next] = 0;
      stack.emplace_back(next, graph.blocks[next].successors.size());
    }
  }
  return ranks;
}

// The blocks that lead back to `header`. There are none unless it starts a loop.
std::vector<int> latches_of(int header, const FlowGraph& graph, const std::vector<int>& ranks) {
  std::vector<int> latches = graph.blocks[header].predecessors;
  std::erase_if(latches, [&](int block) { return ranks[header] == unreached || ranks[block] < ranks[header]; });
  return latches;
}

Operation jump_to(int target, const Operation& after) {
  return {.kind = Operation::Kind::branch, .line = after.line, .target = target, .location = after.location};
}

// Lays the blocks out in this order, with a jump wherever one no longer falls through to its successor.
void rearrange(Routine& routine, const FlowGraph& graph, const std::vector<int>& order) {
  std::vector<Operation> operations;
  std::vector<int> new_begins(graph.blocks.size());
  for (std::size_t place = 0; place < order.size(); ++place) {
    const BasicBlock& block = graph.blocks[order[place]];
    new_begins[order[place]] = static_cast<int>(operations.size());
    operations.insert(operations.end(), routine.operations.begin() + block.begin,
                      routine.operations.begin() + block.end);
    const bool successor_follows = place + 1 < order.size() && order[place + 1] == order[place] + 1;
    if (block.falls_through && !successor_follows) operations.push_back(jump_to(block.end, operations.back()));
  }
  for (Operation& operation : operations) {
    for (int& target : targets_of(routine, operation)) target = new_begins[graph.block_of[target]];
  }
  routine.operations = std::move(operations);
}

// Sends all the jumps back to a loop's start through one new jump, where lanes wait for the rest of their iteration.
void merge_latches(Routine& routine) {
  const FlowGraph graph = flow_graph_of(routine);
  const std::vector<int> ranks = ranks_in(graph);
  for (int header = 0; header < std::ssize(graph.blocks); ++header) {
    const std::vector<int> latches = latches_of(header, graph, ranks);
    if (latches.size() < 2) continue;
    const int start = graph.blocks[header].begin;
    const auto merged = static_cast<int>(routine.operations.size());
    routine.operations.push_back(jump_to(start, routine.operations[graph.blocks[latches.back()].end - 1]));
    for (const int latch : latches)
      std::ranges::replace(targets_of(routine, routine.operations[graph.blocks[latch].end - 1]), start, merged);
  }
}

// The blocks that can be reached, in reverse postorder, except that each loop's stay together.
std::vector<int> nested_order(const FlowGraph& graph) {
  const std::vector<int> ranks = ranks_in(graph);
  std::vector<int> order;
  for (int block = 0; block < std::ssize(ranks); ++block) {
    if (ranks[block] != unreached) order.push_back(block);
  }
  std::ranges::sort(order, {}, [&](int block) { return ranks[block]; });

  // A block's key is the ranks of its loops' headers, outermost first, and then its own.
  std::vector<std::vector<int>> keys(graph.blocks.size());
  for (const int header : order) {
    keys[header].push_back(ranks[header]);
    for (std::vector<int> open = latches_of(header, graph, ranks); !open.empty();) {
      const int block = open.back();
      open.pop_back();
      if (ranks[block] <= ranks[header] || (!keys[block].empty() && keys[block].back() == ranks[header])) continue;
      keys[block].push_back(ranks[header]);
      std::ranges::copy(graph.blocks[block].predecessors, std::back_inserter(open));
    }
  }
  std::ranges::sort(order, {}, [&](int block) -> const std::vector<int>& { return keys[block]; });
  return order;
}

}  // namespace

void order_blocks(Routine& routine) {
  // The first pass makes every way back into a loop a jump, so that merge_latches() can redirect it.
  for (const bool first_pass : {true, false}) {
    const FlowGraph graph = flow_graph_of(routine);
    rearrange(routine, graph, nested_order(graph));
    if (first_pass) merge_latches(routine);
  }
}

}  // namespace warpscope::simulator
