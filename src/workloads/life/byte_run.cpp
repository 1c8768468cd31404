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

void ByteRun::store(const Band& band) { unpack(view<Cell>(front_index()), band, context()); }

}  // namespace warpscope::life
