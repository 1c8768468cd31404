#include "workloads/life/byte_run.hpp"

#include "workloads/life/band_kernels.hpp"

namespace warpscope::life {

ByteRun::ByteRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where, Rows rows)
    : BoardRun(std::move(problem), knobs, context, where) {
  for (Memory& board : boards_) {
    board = rows == Rows::pitched ? Memory(gpu::Buffer::pitched(width(), height()))
                                  : Memory(where, std::int64_t{width()} * height());
  }
}

Band ByteRun::read(std::size_t /*field*/, const Region& region, Scratch& scratch) const {
  const MutableBand band = scratch.band(where(), Element::bit, region);
  pack(band, front(), context());
  return band.view();
}

Cost ByteRun::cost() const {
  const double cells = problem().items_per_step;
  return {2 * cells, 10 * cells,
          "A cell is a byte read and a byte written, 7 additions and 3 operations for the rule. The caches serve the "
          "neighbours, and addresses are not counted."};
}

void ByteRun::store(const Band& band) { unpack(view<Cell>(front_index()), band, context()); }

}  // namespace warpscope::life
