#include "workloads/life/runs/strip_run.hpp"

#include <fmt/format.h>

namespace warpscope::life {
namespace {

int planes_of(const LifeProblem& problem) { return planes_for(states_of(problem.rule)); }
std::int64_t pitch_of(const LifeProblem& problem) { return strip_pitch(problem.board.size.width, planes_of(problem)); }

}  // namespace

StripRun::StripRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, int parts)
    : BoardRun(std::move(problem), knobs, context, Where::device), parts_(parts) {
  for (gpu::Buffer& board : boards_) board = gpu::Buffer(pitch_of(this->problem()) * height());
}

double StripRun::memory_bytes(const Problem& problem) {
  const LifeProblem& life = as_life(problem);
  return 2 * static_cast<double>(pitch_of(life)) * static_cast<double>(life.board.size.height);
}

Band StripRun::read(std::size_t /*field*/, const Region& region, Scratch& scratch) const {
  const MutableBand band = scratch.band(Where::device, element(), region);
  read_strip_band(band, front(), context());
  return band.view();
}

std::vector<KernelArray> StripRun::arrays() const {
  return board_arrays(boards_.at(front_index()).data(), boards_.at(back_index()).data());
}

StripJob StripRun::begin_pass(const Pass& pass, std::int64_t band_rows) const {
  const auto words = static_cast<int>(divide_up(width(), word_cells()));
  const bool seam = edge() == Edge::torus && width() % word_cells() != 0;
  if (seam && pass.first_row == 0) close_seam(front(), size(), context());
  return {.in = front().bytes,
          .out = boards_.at(back_index()).data<char>(),
          .pitch = static_cast<unsigned>(front().pitch),
          .width = width(),
          .height = height(),
          .west_word = seam ? words + 1 : words - 1,
          .east_word = seam ? words : 0,
          .first_row = pass.first_row,
          .end_row = pass.end_row,
          .band_rows = static_cast<int>(band_rows)};
}

void StripRun::launch(const gpu::Kernel& kernel, std::int64_t blocks, int threads, void* job) const {
  if (context().device().compute_capability >= 90) {
    kernel.launch_early(blocks, threads, job, context().stream());
  } else {
    kernel.launch(blocks, threads, job, context().stream());
  }
}

Storage StripRun::storage() const {
  return {front().pitch, std::int64_t{4} * parts_ * front().planes, word_cells(), 0,
          fmt::format("a word's cells are dealt out in turn to its {} parts", parts_)};
}

void StripRun::store(const Band& band) { write_strip_band(front(), band, context()); }

StripBoard StripRun::front() const {
  return {boards_.at(front_index()).data<char>(), pitch_of(problem()), planes_of(problem()), parts_};
}

}  // namespace warpscope::life
