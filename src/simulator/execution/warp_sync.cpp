#include "simulator/execution/warp_sync.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace warpscope::simulator {
namespace {

// The operands and results of all the lanes that meet, whichever frames they are in.
struct Meeting {
  WarpSync mode;
  LaneMask lanes = 0;
  std::array<Row, 4> in{};  // the mask, the value, and a shuffle's two controls or a match's high half
  Row undefined{};          // of the value
  Row origins{};

  Row result{};
  Row predicate{};
  Row undefined_result{};
  Row result_origins{};

  explicit Meeting(std::span<const Issue> issues) : mode(static_cast<WarpSync>(issues[0].operation.mode)) {
    for (const Issue& issue : issues) {
      lanes |= issue.lanes;
      for (int input = 0; input < issue.operation.input_count; ++input)
        copy_lanes(in[input], issue.input(input), issue.lanes);
      if (issue.operation.input_count < 2) continue;
      const RowIndex value = issue.operation.inputs[1];
      for (const int lane : Lanes{issue.frame.undefined.lanes(value) & issue.lanes}) {
        undefined[lane] = issue.frame.undefined.bits(value, lane);
        origins[lane] = issue.frame.undefined.origin(value, lane);
      }
    }
  }

  [[nodiscard]] LaneMask members(int lane) const { return in[0][lane] & lanes; }
};

// The lane to read from, or nothing if that would be outside the lane's segment.
std::optional<int> shuffle_source(WarpSync mode, int lane, std::uint32_t operand, std::uint32_t control) {
  const auto distance = static_cast<int>(operand % warp_size);
  const auto segment_mask = static_cast<int>((control >> 8) % warp_size);
  const int segment = lane & segment_mask;
  const int limit = segment | (static_cast<int>(control % warp_size) & ~segment_mask);
  if (mode == WarpSync::shuffle_up) return lane - distance >= limit ? std::optional(lane - distance) : std::nullopt;
  int source = segment | (distance & ~segment_mask);
  if (mode == WarpSync::shuffle_down) source = lane + distance;
  if (mode == WarpSync::shuffle_xor) source = lane ^ distance;
  return source <= limit ? std::optional(source) : std::nullopt;
}

// A lane that does not take part gives 0.
void shuffle(Meeting& meeting) {
  for (const int lane : Lanes{meeting.lanes}) {
    const std::optional<int> source = shuffle_source(meeting.mode, lane, meeting.in[2][lane], meeting.in[3][lane]);
    meeting.result[lane] = meeting.in[1][source.value_or(lane)];
    meeting.undefined_result[lane] = meeting.undefined[source.value_or(lane)];
    meeting.result_origins[lane] = meeting.origins[source.value_or(lane)];
    meeting.predicate[lane] = source ? all_lanes : 0;
  }
}

void vote(Meeting& meeting) {
  const LaneMask unsure = lanes_where([&](int lane) { return meeting.undefined[lane] != 0; });
  const LaneMask ayes = lanes_where([&](int lane) { return meeting.in[1][lane] != 0; });
  for (const int lane : Lanes{meeting.lanes}) {
    const LaneMask members = meeting.members(lane);
    const bool all = (members & ~ayes) == 0;
    const bool none = (members & ayes) == 0;
    bool outcome = all || none;
    if (meeting.mode != WarpSync::vote_uniform) outcome = meeting.mode == WarpSync::vote_all ? all : !none;
    meeting.result[lane] = outcome ? all_lanes : 0;
    if (meeting.mode == WarpSync::ballot) meeting.result[lane] = members & ayes;

    // One sure aye settles `any`, and one sure no settles `all`.
    const LaneMask deciders = members & ~unsure & (meeting.mode == WarpSync::vote_any ? ayes : ~ayes);
    const bool settled = deciders != 0 && (meeting.mode == WarpSync::vote_any || meeting.mode == WarpSync::vote_all);
    if ((members & unsure) == 0 || settled) continue;
    meeting.undefined_result[lane] = meeting.mode == WarpSync::ballot ? members & unsure : all_lanes;
    meeting.result_origins[lane] = meeting.origins[first_lane(members & unsure)];
  }
}

void match(Meeting& meeting) {
  const Row& low = meeting.in[1];
  const Row& high = meeting.in[2];
  for (const int lane : Lanes{meeting.lanes}) {
    const LaneMask members = meeting.members(lane);
    const LaneMask equal =
        members & lanes_where([&](int other) { return ((low[other] ^ low[lane]) | (high[other] ^ high[lane])) == 0; });
    meeting.predicate[lane] = equal == members ? all_lanes : 0;
    meeting.result[lane] = meeting.mode == WarpSync::match_any || equal == members ? equal : 0;
    meeting.undefined_result[lane] = meeting.undefined[lane] != 0 ? all_lanes : 0;
    meeting.result_origins[lane] = meeting.origins[lane];
  }
}

std::uint32_t combined(WarpSync mode, std::uint32_t a, std::uint32_t b, bool is_signed) {
  const std::uint32_t sign = is_signed ? 1U << 31 : 0;
  switch (mode) {
    case WarpSync::reduce_add: return a + b;
    case WarpSync::reduce_min: return std::min(a ^ sign, b ^ sign) ^ sign;
    case WarpSync::reduce_max: return std::max(a ^ sign, b ^ sign) ^ sign;
    case WarpSync::reduce_and: return a & b;
    case WarpSync::reduce_or: return a | b;
    default: return a ^ b;
  }
}

void reduce(Meeting& meeting, bool is_signed) {
  const LaneMask unsure = lanes_where([&](int lane) { return meeting.undefined[lane] != 0; });
  for (const int lane : Lanes{meeting.lanes}) {
    meeting.result[lane] = meeting.in[1][lane];
    for (const int other : Lanes{meeting.members(lane) & ~lane_bit(lane)})
      meeting.result[lane] = combined(meeting.mode, meeting.result[lane], meeting.in[1][other], is_signed);
    if ((meeting.members(lane) & unsure) == 0) continue;
    meeting.undefined_result[lane] = all_lanes;
    meeting.result_origins[lane] = meeting.origins[first_lane(meeting.members(lane) & unsure)];
  }
}

// Lanes that meet know of each other's accesses from then on, and of all that each knew.
void order_accesses(Block& block, Warp& warp, const Row& masks, LaneMask lanes) {
  Viewpoint& viewpoint = warp.viewpoint;
  const Time now = ++block.time;
  if ((masks[first_lane(lanes)] & lanes) == warp.alive) {
    viewpoint.warp_sync = now;
    viewpoint.lane_syncs.reset();
    return;
  }
  auto syncs = std::make_shared<std::array<Row, warp_size>>();
  if (viewpoint.lane_syncs) {
    *syncs = *viewpoint.lane_syncs;
  } else {
    syncs->fill(broadcast(viewpoint.warp_sync));
  }
  for (LaneMask left = lanes; left != 0;) {
    const LaneMask group = (masks[first_lane(left)] & lanes) | lane_bit(first_lane(left));
    Row known{};
    for (const int member : Lanes{group})
      known = row_of([&](int lane) { return std::max(known[lane], (*syncs)[member][lane]); });
    copy_lanes(known, broadcast(now), group);
    for (const int member : Lanes{group}) (*syncs)[member] = known;
    left &= ~group;
  }
  viewpoint.lane_syncs = std::move(syncs);
}

void meet(std::span<const Issue> issues) {
  Meeting meeting(issues);
  order_accesses(issues[0].turn.block, issues[0].warp, meeting.in[0], meeting.lanes);
  if (meeting.mode == WarpSync::barrier) return;
  if (meeting.mode <= WarpSync::shuffle_index) {
    shuffle(meeting);
  } else if (meeting.mode <= WarpSync::ballot) {
    vote(meeting);
  } else if (meeting.mode <= WarpSync::match_all) {
    match(meeting);
  } else {
    reduce(meeting, issues[0].operation.options != 0);
  }
  const LaneMask undefined = lanes_where([&](int lane) { return meeting.undefined_result[lane] != 0; });
  for (const Issue& issue : issues) {
    for (int output = 0; output < issue.operation.output_count; ++output)
      issue.write(output, output == 0 ? meeting.result : meeting.predicate);
    if ((undefined & issue.lanes) == 0 || issue.operation.output_count == 0) continue;
    issue.frame.undefined.set(issue.operation.outputs[0], issue.lanes, meeting.undefined_result,
                              meeting.result_origins);
  }
}

// The waiting lanes that have the same kind of operation, and the same mask, as one lane of `path`.
std::vector<Issue> companions_of(Turn& turn, Warp& warp, const Path& path, int lane) {
  const auto issue_of = [&](const Path& each) { return Issue{turn, warp, *each.frame, each.operation(), each.lanes}; };
  const LaneMask mask = issue_of(path).input(0)[lane];
  std::vector<Issue> issues;
  for (const Path& other : warp.paths) {
    if (other.state != Path::State::at_warp_sync || other.operation().mode != path.operation().mode) continue;
    Issue issue = issue_of(other);
    issue.lanes &= lanes_where([&](int each) { return issue.input(0)[each] == mask; });
    if (issue.lanes != 0) issues.push_back(issue);
  }
  return issues;
}

LaneMask lanes_in(const std::vector<Issue>& issues) {
  LaneMask lanes = 0;
  for (const Issue& issue : issues) lanes |= issue.lanes;
  return lanes;
}

LaneMask missing_from(const std::vector<Issue>& issues) {
  const Issue& any = issues.front();
  return any.input(0)[first_lane(any.lanes)] & any.warp.alive & ~lanes_in(issues);
}

// Returns whether one meeting took place.
bool resume_one(Turn& turn, Warp& warp, bool force) {
  for (const Path& path : warp.paths) {
    for (LaneMask left = path.state == Path::State::at_warp_sync ? path.lanes : 0; left != 0;) {
      const std::vector<Issue> issues = companions_of(turn, warp, path, first_lane(left));
      const LaneMask lanes = lanes_in(issues);
      left &= ~lanes;
      if (missing_from(issues) != 0 && !force) continue;
      meet(issues);
      for (const Path& waiting : std::exchange(warp.paths, {})) {
        warp.add({waiting.frame, waiting.counter, waiting.lanes & ~lanes, waiting.state});
        warp.add({waiting.frame, waiting.counter + 1, waiting.lanes & lanes});
      }
      return true;
    }
  }
  return false;
}

}  // namespace

bool synchronise_warp(const Issue& issue) {
  const Row& masks = issue.input(0);
  const LaneMask elsewhere = issue.warp.alive & ~issue.lanes;
  if ((issue.lanes & lanes_where([&](int lane) { return (masks[lane] & elsewhere) != 0; })) != 0) return false;
  meet({&issue, 1});
  return true;
}

void resume_warp_syncs(Turn& turn, Warp& warp, bool force) {
  while (resume_one(turn, warp, force)) {
  }
}

LaneMask awaited_lanes(Turn& turn, Warp& warp, const Path& path) {
  return missing_from(companions_of(turn, warp, path, first_lane(path.lanes)));
}

}  // namespace warpscope::simulator
