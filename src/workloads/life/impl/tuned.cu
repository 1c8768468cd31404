// The host's side of `tuned`: its layout, and the choice and launch of the kernel in tuned_kernel.cuh.

#include "workloads/life/impl/tuned.hpp"

#include <array>
#include <bit>
#include <string>

#include "engine/for_each.cuh"
#include "workloads/life/divisions.hpp"
#include "workloads/life/impl/board.hpp"
#include "workloads/life/impl/tuned_kernel.cuh"
#include "workloads/life/implementations.hpp"

namespace warpscope::life {

// Nothing launches these. They put both branches of the kernel before nvcc's warnings.
template __global__ void step_strips<conway.table, conway.table, false, 1, 1>(StripJob);
template __global__ void step_strips<0, conway.table, true, 2, 1>(StripJob);

gpu::KernelSource strip_kernel_source(const Pass& pass, Edge edge, int batch) {
  using std::to_string;
  return {"src/workloads/life/impl/tuned_kernel.cuh",
          "warpscope::life::step_strips<" + to_string(pass.rule.table) + ", " + to_string(pass.second_rule.table) +
              (edge == Edge::dead ? ", true, " : ", false, ") + to_string(pass.depth) + ", " + to_string(batch) + ">"};
}

namespace {

using Index = std::int64_t;

// A row is its words, then one for the cells east of them and one for the cells west of them, padded to 32 bytes.
int pitch_for(Index width) { return round_up(divide_up(width, 64) + 2, 4); }

// When a torus ends inside a word, no word holds the cells across the seam in the right places. This puts `reach` of
// them after each row's last cell, and in its west word.
void close_seam(Dealt* board, int width, int height, int reach, const Context& context) {
  const int words = divide_up(width, 64);
  const int pitch = pitch_for(width);
  for_each(Where::device, 1, height, context, [=] HOST_DEVICE(Index, Index y) {
    Dealt* row = board + y * pitch;
    const auto cell = [&](int x) -> std::uint64_t {
      x = wrap(x, width);
      return (x % 2 == 0 ? row[x / 64].even : row[x / 64].odd) >> (x % 64 / 2) & 1;
    };
    std::uint64_t east = 0;
    std::uint64_t west = 0;
    for (int i = 0; i < reach; ++i) {
      east |= cell(i) << i;
      west |= cell(-1 - i) << (63 - i);
    }
    const int used = width % 64;
    row[words - 1] = deal((gather(row[words - 1]) & low_bits(used)) | east << used);
    row[words] = deal(east >> (64 - used));
    row[words + 1] = deal(west);
  });
}

void gather_band(const MutableBand& band, const Dealt* corner, int pitch, const Context& context) {
  for_each(
      Where::device, divide_up(band.region.width, 64), band.region.height, context,
      [=] HOST_DEVICE(Index word, Index y) { band.row<std::uint64_t>(y)[word] = gather(corner[y * pitch + word]); });
}

void deal_band(Dealt* corner, int pitch, const Band& band, const Context& context) {
  for_each(Where::device, divide_up(band.region.width, 64), band.region.height, context,
           [=] HOST_DEVICE(Index word, Index y) { corner[y * pitch + word] = deal(band.row<std::uint64_t>(y)[word]); });
}

double board_bytes(const Problem& problem) {
  const Size size = as_life(problem).board.size;
  return sizeof(Dealt) * static_cast<double>(pitch_for(size.width)) * static_cast<double>(size.height);
}

class TunedRun final : public BoardRun {
 public:
  TunedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : BoardRun(std::move(problem), knobs, context, Where::device) {
    for (gpu::Buffer& board : boards_) board = gpu::Buffer(static_cast<Index>(board_bytes(this->problem())));
  }

  Band read(std::size_t, const Region& region, Scratch& scratch) const override {
    const MutableBand band = scratch.band(Where::device, Element::bit, region);
    gather_band(band, front_at(region), pitch_, context());
    return band.view();
  }

  Cost cost() const override { return strip_cost(size(), strip(height(), latest_depth()), latest_depth()); }

 private:
  Division divide(int depth) const override {
    if (resident_warps_ == 0) return undivided(size(), "the strips are cut at the first step");
    return in_strips(size(), strip(height(), depth), depth);
  }

  Storage storage() const override {
    return {pitch_ * Index{sizeof(Dealt)}, sizeof(Dealt), 64, 0, "a word holds 64 cells, the even ones first"};
  }

  // The cells that one warp writes. One wave of warps fills the GPU. Each also computes 2 × depth rows that it does not
  // write, so on a small board fewer and taller bands are faster.
  Size strip(int rows, int depth) const {
    constexpr Index strip_width = 64 * strip_words;
    const Index bands = std::max<Index>(resident_warps_ / divide_up(width(), strip_width), 1);
    return {strip_width, std::max<Index>(divide_up(rows, bands), 2 * depth)};
  }

  void store(const Band& band) override { deal_band(front_at(band.region), pitch_, band, context()); }

  Dealt* front_at(const Region& region) const {
    return boards_[front_index()].data<Dealt>() + region.y * pitch_ + region.x / 64;
  }

  // A remainder goes in powers of two, so that a rule needs few kernels whatever the number of steps.
  int depth_for(Index remaining) const override {
    const Index depth = knobs().integer("depth");
    return remaining >= depth ? depth : std::bit_floor(static_cast<std::uint64_t>(remaining));
  }

  bool ready(const Pass& pass) override {
    const Variant wanted{pass.rule, pass.second_rule, edge(), pass.depth, knobs().integer("batch")};
    if (kernel_ && wanted == variant_) return true;
    variant_ = wanted;
    kernel_ = context().kernels().request(strip_kernel_source(pass, edge(), wanted.batch));
    if (kernel_) resident_warps_ = kernel_->resident_blocks(32) * context().device().multiprocessors;
    return kernel_ != nullptr;
  }

  void compute(const Pass& pass) override {
    Dealt* const front = boards_[front_index()].data<Dealt>();
    const int words = divide_up(width(), 64);
    const bool seam = edge() == Edge::torus && width() % 64 != 0;
    if (seam && pass.first_row == 0) close_seam(front, width(), height(), pass.depth, context());

    const int strips = divide_up(words, strip_words);
    const int band_rows = strip(pass.rows(), pass.depth).height;
    StripJob job{.in = front,
                 .out = boards_[back_index()].data<Dealt>(),
                 .pitch = pitch_,
                 .width = width(),
                 .height = height(),
                 .west_word = seam ? words + 1 : words - 1,
                 .east_word = seam ? words : 0,
                 .first_row = pass.first_row,
                 .end_row = pass.end_row,
                 .strips = strips,
                 .band_rows = band_rows};
    kernel_->launch(strips * divide_up(pass.rows(), band_rows), 32, &job, context().stream());
  }

  struct Variant {
    Rule rule;
    Rule second_rule;
    Edge edge;
    int depth;
    Index batch;
    bool operator==(const Variant&) const = default;
  };

  const int pitch_ = pitch_for(width());
  std::array<gpu::Buffer, 2> boards_;
  Variant variant_{};
  std::shared_ptr<const gpu::Kernel> kernel_;
  int resident_warps_ = 0;
};

}  // namespace

Implementation tuned_implementation() {
  return {.name = "tuned",
          .technique = "One bit a cell, several generations in registers, compiled for the rule",
          .where = Where::device,
          .speed_rank = 9,
          .knobs = {{.name = "depth",
                     .label = "Depth",
                     .help = "The generations that one launch advances. Each takes ten registers a thread",
                     .initial = std::int64_t{12},
                     .min = 1,
                     .max = 16,
                     .unit = "generations"},
                    {.name = "batch",
                     .label = "Batch",
                     .help = "The rows that go through each generation together",
                     .initial = std::int64_t{3},
                     .min = 1,
                     .max = 6,
                     .unit = "rows"}},
          .sources = {"src/workloads/life/impl/tuned_kernel.cuh", "src/workloads/life/impl/bit_logic.hpp",
                      "src/workloads/life/impl/tuned.cu"},
          .memory_bytes = [](const Problem& problem) { return 2 * board_bytes(problem); },
          .start = start<TunedRun>};
}

}  // namespace warpscope::life
