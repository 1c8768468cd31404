#pragma once

#include <array>

#include "workloads/life/model/board.hpp"
#include "workloads/life/runs/board_run.hpp"

namespace warpscope::life {

// A run on two boards of one byte a cell.
class ByteRun : public BoardRun {
 public:
  enum class Rows {
    dense,    // each row follows the previous one with no padding
    pitched,  // from cudaMallocPitch
  };

  ByteRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where, Rows rows);

  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;

  [[nodiscard]] std::vector<KernelArray> arrays() const override;

  // For use as Implementation::memory_bytes.
  template <Rows rows, int boards = 2>
  static double memory_bytes(const Problem& problem) {
    const Size size = as_life(problem).board.size;
    const std::int64_t pitch = rows == Rows::dense ? size.width : round_up(size.width, gpu::Buffer::pitch_alignment);
    return boards * static_cast<double>(pitch) * static_cast<double>(size.height);
  }

 protected:
  void store(const Band& band) override;
  [[nodiscard]] Storage storage() const final { return {.pitch = front().pitch, .unit_bytes = sizeof(Cell)}; }

  [[nodiscard]] BoardView<const Cell> front() const { return view<const Cell>(front_index()); }
  [[nodiscard]] BoardView<Cell> back() const { return view<Cell>(back_index()); }

  // Calls a teaching kernel's step_life(), or a function like it. `launch` is its last arguments.
  template <class StepLife, class... Launch>
  void call_teaching_kernel(const StepLife& step_life, const Pass& pass, const Launch&... launch) const {
    const unsigned table = std::get<CountRule>(pass.rule).table;
    step_life(front().cells, back().cells, width(), height(), front().pitch, edge() == Edge::torus, table % (1U << 9),
              table >> 9, pass.first_row, pass.end_row, launch...);
  }
  // The general_form() of a run whose teaching kernel takes only Life-like rules.
  [[nodiscard]] std::string form_for_rule() const {
    return std::holds_alternative<CountRule>(problem().rule) ? "" : "a rule that is not Life-like";
  }

 private:
  [[nodiscard]] MutableBand front_band(const Region& region) const;

  template <class T>
  [[nodiscard]] BoardView<T> view(int index) const {
    return {boards_[index].data<T>(), boards_[index].bytes() / height(), width(), height(), edge()};
  }

  std::array<Memory, 2> boards_;
};

}  // namespace warpscope::life
