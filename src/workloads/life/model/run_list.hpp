#pragma once

#include <cstdint>
#include <vector>

namespace warpscope::life {

// A horizontal run of adjacent cells that share one state above 0.
struct CellRun {
  int x = 0;
  int y = 0;
  int length = 0;
  int state = 1;
  friend bool operator==(const CellRun&, const CellRun&) = default;
};

// A list of runs, in two bytes for each run that closely follows the one before. A large soup has tens of millions.
// The list is cut into pieces, so that several threads can make or read it.
class RunList {
 public:
  class Piece {
   public:
    template <class Visit>
    void for_each(const Visit& visit) const {
      CellRun run;
      auto whole = whole_runs_.begin();
      for (const Step step : steps_) {
        run = step.length == 0 ? *whole++ : CellRun{run.x + run.length + step.gap, run.y, step.length, run.state};
        visit(run);
      }
    }
    [[nodiscard]] int first_row() const { return whole_runs_.front().y; }
    [[nodiscard]] int last_row() const { return whole_runs_.back().y; }

   private:
    friend class RunList;
    // A run in the same row and state as the one before. A length of 0 stands for the next of `whole_runs_` instead.
    struct Step {
      std::uint8_t gap = 0;
      std::uint8_t length = 0;
    };
    std::vector<Step> steps_;
    std::vector<CellRun> whole_runs_;
  };

  // Adds a run at the end, or lengthens the last run if this one continues it.
  void add(const CellRun& run);
  // Adds a run at the end, as a run of its own.
  void push_back(const CellRun& run);
  void append(RunList&& later);
  void shift(int across, int down);

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const CellRun& back() const { return last_; }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] std::vector<CellRun> unpacked() const;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Piece& piece : pieces_) piece.for_each(visit);
  }

 private:
  void lengthen_last(int cells);

  std::vector<Piece> pieces_;
  std::size_t size_ = 0;
  CellRun last_;
};

}  // namespace warpscope::life
