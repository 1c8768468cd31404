#include "workloads/life/runs/byte_run.hpp"

#include "workloads/life/runs/band_kernels.hpp"

namespace warpscope::life {

ByteRun::ByteRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where, Rows rows)
    : BoardRun(std::move(problem), knobs, context, where) {
  for (Memory& board : boards_) {
    board = rows == Rows::pitched ? Memory(gpu::Buffer::pitched(width(), height()))
                                  : Memory(where, std::int64_t{width()} * height());
    // Wide loads read the padding at the end of a row along with its last cells.
    if (rows == Rows::pitched) context.fill_with_zeros(where, board.data(), board.bytes());
  }
}

Band ByteRun::read(std::size_t /*field*/, const Region& region, Scratch& scratch) const {
  const Band bytes = front_band(region).view();
  return element() == ElementType::bit() ? as_bits(bytes, scratch, context()) : bytes;
}

std::vector<KernelArray> ByteRun::arrays() const { return board_arrays(front().cells, back().cells); }

void ByteRun::store(const Band& band) { convert(front_band(band.region), band, states_of(problem().rule), context()); }

MutableBand ByteRun::front_band(const Region& region) const {
  const BoardView<std::byte> board = view<std::byte>(front_index());
  return {where(), ElementType::u8(), region, board.cells + region.y * board.pitch + region.x, board.pitch};
}

}  // namespace warpscope::life
