// A thread walks down a column, and uses each row's sum of three cells for three results. That takes three loads for a
// cell in place of nine, with no shared memory.
//
// One kernel gives three implementations, which differ only in what a load brings: one cell in a byte for `column`,
// four cells in a word for `words`, and 32 cells of one bit each for `bits`.

#include "gpu/check.hpp"
#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/runs/block_run.cuh"

namespace warpscope::life {
namespace {

constexpr int rows_a_thread = 16;

// A packing says how cells lie in a unit, which is what a thread loads, and does their arithmetic side by side.
template <class UnitType>
struct ByteCells {
  using Unit = UnitType;
  using Sum = unsigned;  // a byte for each cell
  static constexpr int cells = sizeof(Unit);
  static constexpr int cell_bits = 8;

  __device__ static Sum add(unsigned west, unsigned own, unsigned east) { return west + own + east; }

  __device__ static unsigned next(unsigned own, Sum above, Sum middle, Sum below, CountRule rule) {
    const unsigned neighbours = above + middle + below - own;
    unsigned result = 0;
    for (int shift = 0; shift < 8 * cells; shift += 8)
      result |= rule.next(own >> shift & 1, neighbours >> shift & 15) << shift;
    return result;
  }
};

struct BitCells {
  using Unit = unsigned;
  struct Sum {  // two binary digits for each cell
    unsigned low;
    unsigned high;
  };
  static constexpr int cells = 32;
  static constexpr int cell_bits = 1;

  __device__ static Sum add(unsigned a, unsigned b, unsigned c) { return {a ^ b ^ c, (a & b) | (c & (a ^ b))}; }

  __device__ static unsigned next(unsigned own, Sum above, Sum middle, Sum below, CountRule rule) {
    // The four binary digits of the count of all nine cells.
    const Sum ones = add(above.low, middle.low, below.low);
    const Sum twos = add(above.high, middle.high, below.high);
    const Sum carried = add(ones.high, twos.low, 0);
    const Sum fours = add(carried.high, twos.high, 0);
    const unsigned digits[] = {ones.low, carried.low, fours.low, fours.high};

    unsigned result = 0;
    for (unsigned count = 0; count <= 9; ++count) {
      unsigned has_count = ~0U;
      for (int digit = 0; digit < 4; ++digit) has_count &= (count >> digit & 1) != 0 ? digits[digit] : ~digits[digit];
      const unsigned born = count < 9 ? -rule.next(0, count) : 0;
      const unsigned survives = count > 0 ? -rule.next(1, count - 1) : 0;
      result |= has_count & ((own & survives) | (~own & born));
    }
    return result;
  }
};

// A board's width is in cells, and its pitch and its x in units.
template <class Packing>
__global__ void step_columns(BoardView<const typename Packing::Unit> in, BoardView<typename Packing::Unit> out,
                             RowRange rows, CountRule rule) {
  constexpr int bits = Packing::cell_bits;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * rows_a_thread + rows.first_row;
  const int first_cell = x * Packing::cells;
  if (first_cell >= in.width || top >= rows.end_row) return;

  // The cells on either side of the unit wrap round the edges, and there count only on a torus.
  const bool torus = in.edge == Edge::torus;
  const int cells = min(Packing::cells, in.width - first_cell);
  const unsigned on_board = ~0U >> (32 - cells * bits);
  const unsigned before = first_cell > 0 ? first_cell - 1 : in.width - 1;
  const unsigned after = first_cell + cells < in.width ? first_cell + cells : 0;
  const unsigned has_west = torus || first_cell > 0;
  const unsigned has_east = torus || after > 0;

  struct Row {
    unsigned own;
    typename Packing::Sum sum;
  };
  const auto load_row = [&](int y) -> Row {
    const int row = y < 0 ? in.height - 1 : y < in.height ? y : 0;
    const unsigned counts = torus || row == y ? on_board : 0;
    const unsigned west = in(before / Packing::cells, row) >> before % Packing::cells * bits & has_west & counts;
    const unsigned own = in(x, row) & counts;
    const unsigned east = in(after / Packing::cells, row) >> after % Packing::cells * bits & has_east & counts;
    return {own, Packing::add(own << bits | west, own, own >> bits | east << (cells - 1) * bits)};
  };

  Row above = load_row(top - 1);
  Row middle = load_row(top);
#pragma unroll 4
  for (int y = top; y < min(top + rows_a_thread, rows.end_row); ++y) {
    const Row below = load_row(y + 1);
    out(x, y) = Packing::next(middle.own, above.sum, middle.sum, below.sum, rule) & on_board;
    above = middle;
    middle = below;
  }
}

template <class Packing>
class ColumnLaunch {
 public:
  explicit ColumnLaunch(const Values& knobs) : threads_(knobs.size("block")) {}

  Decomposition decompose(Size board) const { return in_blocks(board, threads_, {Packing::cells, rows_a_thread}); }
  std::int64_t row_limit() const { return std::int64_t{65535} * threads_.height * rows_a_thread; }

  void run(BoardView<const Cell> in, BoardView<Cell> out, const Pass& pass, cudaStream_t stream) const {
    using Unit = Packing::Unit;
    const dim3 block(threads_.width, threads_.height);
    const dim3 grid(divide_up(in.width, block.x * Packing::cells), divide_up(pass.rows(), block.y * rows_a_thread));
    const std::int64_t pitch = in.pitch / sizeof(Unit);
    step_columns<Packing>
        <<<grid, block, 0, stream>>>({reinterpret_cast<const Unit*>(in.cells), pitch, in.width, in.height, in.edge},
                                     {reinterpret_cast<Unit*>(out.cells), pitch, in.width, in.height, in.edge}, pass,
                                     std::get<CountRule>(pass.rule));
    gpu::check_launch("launching step_columns");
  }

 private:
  Size threads_;
};

template <class Unit>
class ByteColumnRun final : public BlockRun {
 public:
  using BlockRun::BlockRun;

 private:
  ColumnLaunch<ByteCells<Unit>> launch() const { return ColumnLaunch<ByteCells<Unit>>(knobs()); }
  std::int64_t row_limit(int /*depth*/) const override { return launch().row_limit(); }
  Decomposition decompose(int /*depth*/) const override { return launch().decompose(size()); }
  void compute(const Pass& pass) override { launch().run(front(), back(), pass, stream()); }
};

class BitColumnRun final : public BoardRun {
 public:
  BitColumnRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : BoardRun(std::move(problem), knobs, context, Where::device) {
    // A band's rows end on a word of 64 cells, and the kernel's on one of 32.
    for (gpu::Buffer& board : boards_) {
      board = gpu::Buffer(pitch(width()) * height());
      gpu::fill(board.data(), 0, board.bytes(), context.stream());
    }
  }

  static double memory_bytes(const Problem& problem) {
    const Size size = as_life(problem).board.size;
    return 2.0 * pitch(size.width) * size.height;
  }

  Band read(std::size_t /*field*/, const Region& region, Scratch& /*scratch*/) const override {
    return front_band(region).view();
  }

  std::vector<KernelArray> arrays() const override {
    return board_arrays(boards_[front_index()].data(), boards_[back_index()].data());
  }

 private:
  static std::int64_t pitch(std::int64_t width) { return round_up(row_bytes(ElementType::bit(), width), 32); }

  MutableBand front_band(const Region& region) const {
    return {Where::device, ElementType::bit(), region,
            boards_[front_index()].data() + region.y * pitch(width()) + region.x / 64 * 8, pitch(width())};
  }

  ColumnLaunch<BitCells> launch() const { return ColumnLaunch<BitCells>(knobs()); }
  std::int64_t row_limit(int /*depth*/) const override { return launch().row_limit(); }
  Decomposition decompose(int /*depth*/) const override { return launch().decompose(size()); }
  Storage storage() const override {
    return {.pitch = pitch(width()), .unit_bytes = 4, .items_a_unit = BitCells::cells};
  }
  void store(const Band& band) override { context().copy(front_band(band.region), band); }

  void compute(const Pass& pass) override {
    launch().run({boards_[front_index()].data<const Cell>(), pitch(width()), width(), height(), edge()},
                 {boards_[back_index()].data<Cell>(), pitch(width()), width(), height(), edge()}, pass, stream());
  }

  std::array<gpu::Buffer, 2> boards_;
};

}  // namespace

Implementation column_implementation() {
  return {.name = "column",
          .technique = "A thread walks down 16 cells, and reuses each row's sum",
          .builds_on = "global",
          .idea = "reuse down a column",
          .where = Where::device,
          .speed_rank = 8,
          .knobs = {board_block_knob()},
          .sources = {"src/workloads/life/impl/columns.cu"},
          .refusal = unless_life_like,
          .memory_bytes = ByteRun::memory_bytes<ByteRun::Rows::pitched>,
          .start = start<ByteColumnRun<Cell>>};
}

Implementation words_implementation() {
  Implementation words = column_implementation();
  words.name = "words";
  words.technique = "A thread walks down four columns, which it loads as one word";
  words.builds_on = "column";
  words.idea = "four cells in a load";
  words.speed_rank = 9;
  words.start = start<ByteColumnRun<unsigned>>;
  return words;
}

Implementation bits_implementation() {
  Implementation bits = column_implementation();
  bits.name = "bits";
  bits.technique = "A thread walks down 32 columns of one bit a cell";
  bits.builds_on = "words";
  bits.idea = "one bit a cell";
  bits.speed_rank = 10;
  bits.memory_bytes = BitColumnRun::memory_bytes;
  bits.start = start<BitColumnRun>;
  return bits;
}

}  // namespace warpscope::life
