#pragma once

#include <array>

#include "workloads/life/model/strip_shape.hpp"
#include "workloads/life/runs/board_run.hpp"
#include "workloads/life/runs/strip_board.hpp"

namespace warpscope::life {

// The base of the forms of `tuned` that keep their cells in a StripBoard, and whose kernels NVRTC compiles.
class StripRun : public BoardRun {
 public:
  StripRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, int parts);
  static double memory_bytes(const Problem& problem);

  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const final;
  [[nodiscard]] std::vector<KernelArray> arrays() const final;

 protected:
  [[nodiscard]] int parts() const { return parts_; }
  [[nodiscard]] int word_cells() const { return 32 * parts_; }
  [[nodiscard]] int multiprocessors() const { return context().device().multiprocessors; }

  // Makes the front board ready to be read, and returns the job of a pass.
  [[nodiscard]] StripJob begin_pass(const Pass& pass, std::int64_t band_rows) const;
  void launch(const gpu::Kernel& kernel, std::int64_t blocks, int threads, void* job) const;

 private:
  [[nodiscard]] Storage storage() const final;
  void store(const Band& band) final;
  [[nodiscard]] StripBoard front() const;

  int parts_;
  std::array<gpu::Buffer, 2> boards_;
};

}  // namespace warpscope::life
