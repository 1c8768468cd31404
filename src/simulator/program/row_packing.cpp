#include "simulator/program/row_packing.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <utility>

#include "simulator/program/flow_graph.hpp"

namespace warpscope::simulator {
namespace {

// The first and last operations at which a row is live.
struct LiveRange {
  int first = std::numeric_limits<int>::max();
  int last = -1;
  std::vector<int> written_in;     // the blocks that are sure to write it
  std::vector<int> read_first_in;  // those that read it before that
  const Operation* first_reader = nullptr;
  bool read_unset = false;

  void include(int operation) {
    first = std::min(first, operation);
    last = std::max(last, operation);
  }
};

std::vector<LiveRange> uses_in(const Routine& routine, const FlowGraph& graph) {
  std::vector<LiveRange> ranges(routine.rows);
  for (int index = 0; index < std::ssize(routine.operations); ++index) {
    const Operation& operation = routine.operations[index];
    const int block = graph.block_of[index];
    const auto read = [&](RowIndex row) {
      if (row < 0) return;
      LiveRange& range = ranges[row];
      range.include(index);
      if (range.first_reader == nullptr) range.first_reader = &operation;
      if (range.written_in.empty() || range.written_in.back() != block) range.read_first_in.push_back(block);
    };
    std::ranges::for_each(operation.read_rows(), read);
    if (operation.guarded) read(operation.guard);
    for (const RowIndex row : operation.written_rows()) {
      ranges[row].include(index);
      if (!operation.guarded) ranges[row].written_in.push_back(block);
    }
  }
  return ranges;
}

// Follows each read back through the graph to the writes that it may see.
void extend_over_blocks(std::vector<LiveRange>& ranges, const FlowGraph& graph) {
  std::vector<const LiveRange*> writes(graph.blocks.size());
  std::vector<const LiveRange*> visited(graph.blocks.size());
  for (LiveRange& range : ranges) {
    for (const int block : range.written_in) writes[block] = &range;
    for (std::vector<int> open = range.read_first_in; !open.empty();) {
      const int block = open.back();
      open.pop_back();
      if (std::exchange(visited[block], &range) == &range) continue;
      range.include(graph.blocks[block].begin);
      range.read_unset = range.read_unset || block == 0;
      for (const int predecessor : graph.blocks[block].predecessors) {
        range.include(graph.blocks[predecessor].end - 1);
        if (writes[predecessor] != &range) open.push_back(predecessor);
      }
    }
  }
}

// Linear-scan allocation. Returns the new row of each old one.
std::vector<RowIndex> assign_rows(const std::vector<LiveRange>& ranges, Routine& routine) {
  std::vector<RowIndex> by_start;
  for (RowIndex row = 0; row < std::ssize(ranges); ++row) {
    if (ranges[row].last >= 0) by_start.push_back(row);
  }
  std::ranges::stable_sort(by_start, {}, [&](RowIndex row) { return ranges[row].first; });

  using Taken = std::pair<int, RowIndex>;  // until which operation
  std::priority_queue<Taken, std::vector<Taken>, std::greater<>> taken;
  std::vector<RowIndex> vacant;
  std::vector<RowIndex> packed(ranges.size());
  routine.rows = 0;
  for (const RowIndex row : by_start) {
    for (; !taken.empty() && taken.top().first < ranges[row].first; taken.pop()) vacant.push_back(taken.top().second);
    if (vacant.empty()) vacant.push_back(routine.rows++);
    packed[row] = vacant.back();
    vacant.pop_back();
    taken.emplace(ranges[row].last, packed[row]);
    if (const Operation* reader = ranges[row].first_reader; ranges[row].read_unset)
      routine.unset_rows.push_back({packed[row], reader->in_library ? 0 : reader->line});
  }
  return packed;
}

}  // namespace

void pack_rows(Routine& routine) {
  const FlowGraph graph = flow_graph_of(routine);
  std::vector<LiveRange> ranges = uses_in(routine, graph);
  extend_over_blocks(ranges, graph);
  const std::vector<RowIndex> packed = assign_rows(ranges, routine);
  for (Operation& operation : routine.operations) {
    for (RowIndex& row : std::span(operation.inputs).first(operation.input_count)) row = row < 0 ? row : packed[row];
    for (RowIndex& row : std::span(operation.outputs).first(operation.output_count)) row = packed[row];
    if (operation.guarded) operation.guard = packed[operation.guard];
  }
}

}  // namespace warpscope::simulator
