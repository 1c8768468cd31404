#include "workloads/life/runs/byte_run.hpp"

#include "workloads/life/runs/band_kernels.hpp"

namespace warpscope::life {

ByteRun::ByteRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where, Rows rows)
    : BoardRun(std::move(problem), knobs, context, where) {
  for (Memory& board : boards_) {
    board = rows == Rows::pitched ? Memory(gpu::Buffer::pitched(width(), height()))
                                  : Memory(where, std::int64_t{width()} * height());
  }
}

Band ByteRun::read(std::size_t /*field*/, const Region& region, Scratch& scratch) const {
  const Band bytes = front_band(region).view();
  return element() == ElementType::bit() ? as_bits(bytes, scratch, context()) : bytes;
}

Cost ByteRun::cost() const {
  const double cells = problem().items_per_step;
  if (const auto* larger = std::get_if<RangeRule>(&problem().rule)) {
    return {2 * cells, (2.0 * neighbourhood_size(*larger) + 6) * cells,
            "A cell is a byte read and a byte written, a comparison and an addition for each neighbour, and 6 "
            "operations for the rule. The caches serve the neighbours, and addresses are not counted."};
  }
  if (std::holds_alternative<BlockRule>(problem().rule)) {
    return {2 * cells, 24 * cells,
            "A cell is a byte read and a byte written, 2 operations for each of nine cells, and 6 for the rule. The "
            "caches serve the neighbours, and addresses are not counted."};
  }
  return {2 * cells, 10 * cells,
          "A cell is a byte read and a byte written, 7 additions and 3 operations for the rule. The caches serve the "
          "neighbours, and addresses are not counted."};
}

void ByteRun::store(const Band& band) { convert(front_band(band.region), band, states_of(problem().rule), context()); }

MutableBand ByteRun::front_band(const Region& region) const {
  const BoardView<std::byte> board = view<std::byte>(front_index());
  return {where(), ElementType::u8(), region, board.cells + region.y * board.pitch + region.x, board.pitch};
}

}  // namespace warpscope::life
