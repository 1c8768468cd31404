#include "workloads/stack/runs/stack_run.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "workloads/stack/runs/readout.hpp"
#include "workloads/stack/runs/transfer_pipeline.hpp"

namespace warpscope::stack {
namespace {

double input_bytes(const StackProblem& problem) { return static_cast<double>(problem.cube->values.bytes()); }

double work_bytes(const StackProblem& problem) {
  return std::min<double>(most_work_bytes, 32 * problem.items_per_step);
}

double resident_bytes(const StackProblem& problem) {
  return input_bytes(problem) + static_cast<double>(problem.result_bytes()) + work_bytes(problem);
}

bool fits_on_device(const StackProblem& problem) { return shortage(Where::device, resident_bytes(problem)).empty(); }

bool wants_bands(const Values& knobs) { return knobs.has("input") && knobs.text("input") == "bands"; }

// Converts a decomposition whose items are single channels into one over the picture's points, each of which has
// `channels` items.
Decomposition by_points(Decomposition decomposition, Index channels) {
  decomposition.items.width /= channels;
  if (!decomposition.owner) return decomposition;
  decomposition.owner = [channels, of_item = std::move(decomposition.owner)](Point point) {
    Owner owner = of_item({point.x * channels, point.y});
    for (Region* part : {&owner.block_part, &owner.warp_part, &owner.tile}) {
      const Index left = divide_up(part->x, channels);
      *part = {left, part->y, divide_up(part->right(), channels) - left, part->height};
    }
    return owner;
  };
  return decomposition;
}

}  // namespace

StackRun::StackRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where,
                   std::optional<Where> arrays_where)
    : BaseRun(std::move(problem), std::move(knobs), context, where), arrays_where_(arrays_where.value_or(where)) {
  if (arrays_where_ == Where::device && (wants_bands(this->knobs()) || !fits_on_device(this->problem()))) {
    const std::string reason = shortage(Where::host, host_bytes(this->problem()));
    if (!reason.empty()) throw MachineError("the result " + reason);
    arrays_where_ = Where::host;
    pipeline_ = std::make_unique<TransferPipeline>(this->problem().type(), this->problem().layout.depth,
                                                   this->problem().pixels());
  }
  // Fresh memory may still hold another run's correct answer, which would hide a pixel that this run fails to write.
  constexpr int poison = 0x5a;
  result_ = Memory(arrays_where_, this->problem().result_bytes());
  if (arrays_where_ == Where::host) {
    parallel_ranges(result_.bytes(), 1 << 22,
                    [&](Index begin, Index end) { std::memset(result_.data() + begin, poison, end - begin); });
    return;
  }
  const Memory& values = this->problem().cube->values;
  input_ = gpu::Buffer(values.bytes());
  gpu::fill(result_.data(), poison, result_.bytes(), context.stream());
  gpu::copy(input_.data(), values.data(), values.bytes(), context.stream());
  context.finish(Where::device);
}

StackRun::~StackRun() = default;

ColumnArray StackRun::input() const {
  return {arrays_where_ == Where::device ? input_.data() : problem().cube->values.data(), problem().type(),
          problem().layout};
}

Progress StackRun::advance(std::int64_t target, std::int64_t max_items) {
  constexpr Index grain = 64;  // a slice is a multiple of this many pixels, so that vectors and tiles stay whole
  if (step() >= std::min<std::int64_t>(target, 1)) return {};
  if (!ready()) return {.waiting = true};

  const ColumnLayout layout = problem().layout;
  const Index count = std::min(std::max(max_items / layout.depth / grain * grain, grain), problem().pixels() - done_);
  const Batch batch{input().values, result_.data(), problem().type(), layout, problem().operation, done_, count};
  if (pipeline_) {
    pipeline_->process(batch, context().stream(), [this](const Batch& band) { compute(band); });
  } else {
    compute(batch);
  }
  done_ += count;
  if (done_ == problem().pixels()) complete_steps(1);
  return {.items = count * layout.depth};
}

void StackRun::drop_partial_step() { done_ = step() * problem().pixels(); }

Region StackRun::bounds(std::size_t /*field*/) const {
  return {0, 0, problem().size.width, problem().pixels() / problem().size.width * problem().result_layout().depth};
}

Band StackRun::read(std::size_t /*field*/, const Region& region, Scratch& scratch) const {
  const ElementType element = problem().fields.front().type;
  const ColumnArray array = result();
  if (array.type.real() && problem().channels == 1 && array.layout.stride == problem().pixels()) {
    const Index pitch = row_bytes(element, problem().size.width);
    const std::byte* corner = result_.data() + region.y * pitch + row_bytes(element, region.x);
    return context().bring({arrays_where_, element, region, corner, pitch}, where(), scratch);
  }
  const MutableBand band = scratch.band(arrays_where_, element, region);
  convert_result(*this, band, context());
  return context().bring(band.view(), where(), scratch);
}

void StackRun::write(std::size_t /*field*/, const Band& band) {
  BorrowedScratch scratch(context());
  store_result(*this, result_.data(), context().bring(band, arrays_where_, scratch), context());
}

bool StackRun::retune(std::shared_ptr<const Problem> problem, const Values& knobs) {
  const StackProblem& next = as_stack(*problem);
  const bool same_input = next.cube == this->problem().cube && next.axis == this->problem().axis;
  if (!same_input || next.result_bytes() > result_.bytes() || wants_bands(knobs) != wants_bands(this->knobs()))
    return false;
  adopt(std::move(problem), knobs);
  return true;
}

Decomposition StackRun::decomposition() const {
  const StackProblem& stack = problem();
  const Size items{stack.size.width * stack.channels, stack.size.height * stack.planes};
  const auto in_bands = [&] {
    return undivided(items,
                     fmt::format("bands of up to {} pixels, a launch each", format_count(pipeline_->band_pixels())));
  };
  Decomposition result = by_points(pipeline_ ? in_bands() : decompose(items), stack.channels);
  result.items.height = stack.size.height;  // the overlay shows the first plane's share of the work

  const Index bytes = stack.type().bytes;
  const std::string column = fmt::format("its column of {} values, {} bytes apart", format_count(stack.layout.depth),
                                         format_count(stack.layout.stride * bytes));
  result.reads = [column](Point point) { return Reads{column, {{point.x, point.y, 1, 1}}}; };
  const Index along_row = stack.axis == 2 ? stack.layout.depth : 1;
  const Index down_rows = stack.axis == 0 ? 1 : stack.layout.depth;
  result.storage = {.pitch = down_rows * items.width * bytes,
                    .unit_bytes = along_row * stack.channels * bytes,
                    .remark = "there its column starts in the input"};
  return result;
}

std::vector<KernelArray> StackRun::arrays() const {
  if (arrays_where_ == Where::host) return {};
  const StackProblem& stack = problem();
  const Region picture{0, 0, stack.size.width, stack.size.height};
  const auto array = [&](const char* name, const ColumnArray& columns, Index bytes) {
    const Index point = Index{columns.type.bytes} * stack.channels;
    const Index row = point * stack.size.width;
    const Index depth = columns.layout.depth;
    const Storage storage{.pitch = stack.axis == 0 ? row : row * depth,
                          .unit_bytes = stack.axis == 2 ? point * depth : point};
    return KernelArray{name, columns.values, bytes, picture, storage, storage.pitch * picture.height};
  };
  return {array("the frames", input(), input_.bytes()), array("the result", result(), result_.bytes())};
}

std::string StackRun::form_for_problem() const {
  constexpr int most_frames = 16;
  const StackProblem& stack = problem();
  if (stack.type() != ElementType::f32()) return "a type other than float32";
  if (!stack.operation.sorts() && stack.operation.kind != Operation::Kind::median)
    return "an operation other than median or sort";
  if (stack.layout.stride != stack.pixels()) return "frames that are not stored one after another";
  return stack.layout.depth > most_frames ? fmt::format("over {} frames", most_frames) : "";
}

Index StackRun::most_threads() const {
  constexpr Index largest_block = 512;
  const Index column_bytes = Index{problem().layout.depth} * key_bytes(problem().type());
  return round_up(
      std::min({problem().pixels(), Index{2048} * context().device().multiprocessors, most_work_bytes / column_bytes}),
      largest_block);
}

int StackRun::strided_blocks(Index columns, int block_threads) const {
  return static_cast<int>(divide_up(std::min(columns, most_threads()), block_threads));
}

double host_bytes(const Problem& problem) { return static_cast<double>(as_stack(problem).result_bytes()); }

double device_bytes(const Problem& problem) {
  const StackProblem& stack = as_stack(problem);
  if (fits_on_device(stack)) return resident_bytes(stack);
  return 2.0 * TransferPipeline::slot_count * TransferPipeline::band_bytes + work_bytes(stack);
}

std::string refuse_deep_columns(const Problem& problem) {
  constexpr int deepest = 4096;
  if (as_stack(problem).layout.depth <= deepest) return {};
  return fmt::format("takes columns of at most {} values; choose thrust or cpu", format_count(deepest));
}

Parameter input_knob() {
  return {.name = "input",
          .label = "Input",
          .help =
              "auto keeps the stack on the GPU if it fits. Otherwise it goes through in bands, and the time "
              "includes their copies",
          .initial = "auto",
          .choices = {"auto", "bands"}};
}

Decomposition in_tiles(Size items, TileShape shape, const std::string& block) {
  Decomposition result = in_line(items, shape.columns);
  result.summary =
      fmt::format("{} blocks of {}, each with {} columns",
                  format_count(divide_up(items.width * items.height, shape.columns)), block, shape.columns);
  result.owner = [shape, of_block = std::move(result.owner),
                  of_warp = in_line(items, shape.warp_columns).owner](Point item) {
    Owner owner = of_block(item);
    owner.thread = Point{owner.thread.value_or(Point{}).x / shape.width * shape.lanes, 0};
    owner.warp_part = of_warp(item).block_part;
    if (shape.staged) owner.tile = owner.block_part;
    return owner;
  };
  return result;
}

}  // namespace warpscope::stack
