#pragma once

#include <deque>
#include <string>
#include <vector>

#include "simulator/memory/record.hpp"
#include "simulator/model/launch.hpp"

namespace warpscope::simulator {

// The blocks of a grid that are simulated: all of a range, or a spread from its first to its last.
struct BlockSample {
  std::int64_t total = 1;
  std::int64_t count = 1;
  std::int64_t first = 0;

  // The index in the grid of the sample's nth block.
  [[nodiscard]] std::int64_t block(std::int64_t nth) const;
};

// What is needed to name the thread and the line of a work's records.
struct LoggedWork {
  std::string name;
  HostCall call = no_call;
  int stream = 0;
  std::int64_t position = 0;  // in its stream
  RecordLayout layout;
  Record end = 0;                             // of its records, once it has ended
  const std::vector<Place>* lines = nullptr;  // null for a copy or a fill
  Extent grid;
  Extent block;
  BlockSample sample;
  bool may_signal_host = false;

  // One of its lines, or the host's call for code that is a library's throughout.
  [[nodiscard]] Place place(int line, std::string note) const;
  [[nodiscard]] std::string thread_name(Record record) const;
};

// The launches, copies and fills so far, and which of them the streams order before the present one.
class WorkLog {
 public:
  // Whether an earlier work, which has this range of records, is ordered before the present one.
  struct Verdict {
    Record first = 0;
    Record end = 0;
    bool is_ordered = false;
  };

  // The caller fills in the shifts of the layout, and for a launch its lines and shape.
  LoggedWork& begin(const Work& work);
  void end(Time last_time);

  [[nodiscard]] const LoggedWork& present() const { return *present_; }
  // All records below this are ordered before the present work.
  [[nodiscard]] Record ordered_below() const { return ordered_below_; }

  [[nodiscard]] bool remembers(Record record) const { return !works_.empty() && record >= works_.front().layout.base; }
  // These two take a record that it remembers, as it does all from ordered_below() up.
  [[nodiscard]] const LoggedWork& work_of(Record record) const;
  [[nodiscard]] Verdict verdict_on(Record record) const;

 private:
  // Older works are forgotten, and count as ordered.
  static constexpr std::size_t most_works = 100'000;

  std::deque<LoggedWork> works_;
  LoggedWork* present_ = nullptr;
  std::vector<std::vector<Record>> bases_;  // of each stream's works, by position
  std::vector<std::int64_t> after_;         // the present work's vector clock
  Record next_base_ = kind_mask + 1;
  Record ordered_below_ = 0;
};

}  // namespace warpscope::simulator
