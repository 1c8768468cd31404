#include "simulator/memory/work_log.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "simulator/model/wording.hpp"

namespace warpscope::simulator {

std::int64_t BlockSample::block(std::int64_t nth) const {
  if (count == total || nth == 0) return first + nth;
  if (nth == count - 1) return first + total - 1;
  // The others each come from an equal stretch of the grid. An even stride could keep to one column of it, so the place
  // in the stretch moves on by the golden ratio.
  const std::int64_t stretches = count - 2;
  const auto start_of = [&](std::int64_t stretch) {
    return 1 + (total - 2) / stretches * stretch + (total - 2) % stretches * stretch / stretches;
  };
  const double place = std::fmod(static_cast<double>(nth) * std::numbers::phi, 1);
  const auto length = static_cast<double>(start_of(nth) - start_of(nth - 1));
  return first + start_of(nth - 1) + static_cast<std::int64_t>(place * length);
}

Place LoggedWork::place(int line, std::string note) const {
  Place found = lines == nullptr ? Place{} : lines->at(line);
  if (found.line == 0) found.call = call;
  found.note = std::move(note);
  return found;
}

std::string LoggedWork::thread_name(Record record) const {
  return simulator::thread_name(grid, block, sample.block(layout.block(record)), layout.thread(record));
}

LoggedWork& WorkLog::begin(const Work& work) {
  if (works_.size() == most_works) works_.pop_front();
  bases_.resize(std::max<std::size_t>(bases_.size(), work.stream + 1));
  after_ = work.after;
  after_.resize(bases_.size());

  // A stream orders its own works, whatever the clock says. Works that never came here have no records.
  std::vector<Record>& own = bases_[work.stream];
  const std::int64_t position = std::max(after_[work.stream], std::ssize(own));
  own.resize(position + 1, next_base_);
  after_[work.stream] = position;
  works_.push_back(
      {.name = work.name, .call = work.call, .stream = work.stream, .position = position, .layout = {next_base_}});

  ordered_below_ = next_base_;
  for (std::size_t stream = 0; stream < bases_.size(); ++stream) {
    if (after_[stream] < std::ssize(bases_[stream]))
      ordered_below_ = std::min(ordered_below_, bases_[stream][after_[stream]]);
  }
  ordered_below_ = std::max(ordered_below_, works_.front().layout.base);
  present_ = &works_.back();
  return works_.back();
}

void WorkLog::end(Time last_time) { next_base_ = present_->end = present().layout.first_at(last_time + 1); }

const LoggedWork& WorkLog::work_of(Record record) const {
  return *std::prev(std::ranges::upper_bound(works_, record, {}, [](const auto& work) { return work.layout.base; }));
}

WorkLog::Verdict WorkLog::verdict_on(Record record) const {
  const LoggedWork& work = work_of(record);
  return {work.layout.base, work.end, work.position < after_[work.stream]};
}

}  // namespace warpscope::simulator
