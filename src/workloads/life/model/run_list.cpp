#include "workloads/life/model/run_list.hpp"

#include <algorithm>
#include <iterator>

namespace warpscope::life {
namespace {

constexpr std::size_t runs_a_piece = 1 << 16;
constexpr int longest_step = UINT8_MAX;

}  // namespace

void RunList::add(const CellRun& run) {
  if (!empty() && run.x == last_.x + last_.length && run.y == last_.y && run.state == last_.state) {
    lengthen_last(run.length);
  } else {
    push_back(run);
  }
}

void RunList::push_back(const CellRun& run) {
  if (empty() || pieces_.back().steps_.size() == runs_a_piece) pieces_.emplace_back();
  Piece& piece = pieces_.back();
  const bool follows = !piece.steps_.empty() && run.y == last_.y && run.state == last_.state;
  const std::int64_t gap = std::int64_t{run.x} - last_.x - last_.length;
  if (follows && gap >= 0 && gap <= longest_step && run.length > 0 && run.length <= longest_step) {
    piece.steps_.push_back({static_cast<std::uint8_t>(gap), static_cast<std::uint8_t>(run.length)});
  } else {
    piece.steps_.emplace_back();
    piece.whole_runs_.push_back(run);
  }
  last_ = run;
  ++size_;
}

void RunList::lengthen_last(int cells) {
  last_.length += cells;
  Piece& piece = pieces_.back();
  Piece::Step& step = piece.steps_.back();
  if (step.length == 0) {
    piece.whole_runs_.back() = last_;
  } else if (last_.length <= longest_step) {
    step.length = static_cast<std::uint8_t>(last_.length);
  } else {
    step = {};
    piece.whole_runs_.push_back(last_);
  }
}

void RunList::append(RunList&& later) {
  if (later.empty()) return;
  std::ranges::move(later.pieces_, std::back_inserter(pieces_));
  size_ += later.size_;
  last_ = later.last_;
}

void RunList::shift(int across, int down) {
  const auto move = [=](CellRun& run) {
    run.x += across;
    run.y += down;
  };
  for (Piece& piece : pieces_) std::ranges::for_each(piece.whole_runs_, move);
  move(last_);
}

std::vector<CellRun> RunList::unpacked() const {
  std::vector<CellRun> runs;
  runs.reserve(size_);
  for_each([&](const CellRun& run) { runs.push_back(run); });
  return runs;
}

}  // namespace warpscope::life
