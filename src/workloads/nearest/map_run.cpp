#include "workloads/nearest/map_run.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/nearest/map_kernels.hpp"

namespace warpscope::nearest {

MapRun::MapRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where)
    : problem_(std::move(problem)),
      knobs_(std::move(knobs)),
      context_(context),
      where_(where),
      squared_(where, 4 * this->problem().layout.pixels()),
      index_(where, squared_.bytes()) {
  context.fill_with_zeros(where, squared_.data(), squared_.bytes());
  if (where == Where::device) {
    gpu::fill(index_.data(), 0xff, index_.bytes(), context.stream());
  } else {
    std::memset(index_.data(), 0xff, index_.bytes());
  }
  load_samples();
}

void MapRun::load_samples() {
  samples_ = problem().spots.data();
  if (where_ == Where::host) return;
  Spot* const copy = samples_copy_.reserve<Spot>(where_, problem().count());
  gpu::copy(copy, samples_, problem().count() * std::int64_t{sizeof(Spot)}, context_.stream());
  samples_ = copy;
}

bool MapRun::retune(std::shared_ptr<const Problem> problem, const Values& knobs) {
  if (problem->settings.at("grid") != problem_->settings.at("grid")) return false;
  problem_ = std::move(problem);
  knobs_ = knobs;
  set_step(0);
  load_samples();
  return true;
}

Map MapRun::map_numbered(std::int64_t number) const {
  return {problem().grid(), samples_, problem().acquired(number), squared_.data<float>(), index_.data<int>()};
}

MapRun::Stretches MapRun::stretches(const Map& map) const {
  // This many pairs of a pixel and a sample keep a launch short. Whole blocks keep the threads where division() says.
  constexpr std::int64_t most_pairs = std::int64_t{1} << 37;
  return {where_ == Where::device ? 4096 : 1, most_pairs / map.count};
}

Progress MapRun::advance(std::int64_t target, std::int64_t max_items) {
  const std::int64_t pixels = problem().layout.pixels();
  Progress progress;
  while (maps_done_ < std::min(target, problem().maps())) {
    const Map map = map_numbered(maps_done_ + 1);
    const auto [grain, longest] = stretches(map);
    const std::int64_t left = pixels - next_pixel_;
    const std::int64_t affordable = max_items - progress.items;
    if (progress.items > 0 && affordable < std::min(left, longest)) break;

    const std::int64_t allowed = std::min(affordable, longest);
    const std::int64_t length = allowed >= left ? left : std::min(std::max(allowed - allowed % grain, grain), left);
    if (next_pixel_ == 0) begin_map(map);
    compute(map, static_cast<int>(next_pixel_), static_cast<int>(next_pixel_ + length));
    gap_is_current_ = false;
    progress.items += length;
    next_pixel_ = (next_pixel_ + length) % pixels;
    if (next_pixel_ == 0) ++maps_done_;
  }
  return progress;
}

void MapRun::set_step(std::int64_t step) {
  maps_done_ = step;
  next_pixel_ = 0;
}

Region MapRun::bounds(std::size_t /*field*/) const { return {0, 0, problem().layout.width, problem().layout.height}; }

Band MapRun::read(std::size_t field, const Region& region, Scratch& scratch) const {
  const MutableBand band = scratch.band(where_, Element::f32, region);
  derive_field(map(), field, band, context_);
  return band.view();
}

void MapRun::write(std::size_t field, const Band& band) {
  if (field != NearestProblem::distance)
    throw BadInput("only the distance can be edited; move a sample to change the index");
  store_distances(map(), band, context_);
  gap_is_current_ = false;
}

Gap MapRun::largest_gap() const {
  if (!gap_is_current_ && pixels_done() > 0) {
    gap_ = find_largest_gap(*this, context_);
    gap_is_current_ = true;
  }
  return gap_;
}

Division MapRun::division() const {
  const Layout& layout = problem().layout;
  Division result = divide({layout.width, layout.height});
  if (!result.reads) {
    result.reads = [count = map().count](Point /*pixel*/) {
      return Reads{fmt::format("all {} samples, and no other pixel", format_count(count))};
    };
  }
  result.storage = {.pitch = std::int64_t{4} * layout.width, .unit_bytes = 4, .remark = "in each of two arrays"};
  return result;
}

double MapRun::mean_samples() const {
  const std::int64_t maps = std::max<std::int64_t>(maps_done_, 1);
  const auto earlier = static_cast<double>(maps - 1);
  return static_cast<double>(problem().batch) * earlier / 2 + problem().acquired(maps) / (earlier + 1);
}

Cost MapRun::cost() const {
  const double pixels = problem().items_per_step;
  return {8 * (pixels + mean_samples()), 5 * pixels * mean_samples(),
          "Each sample is read once, and each pixel's distance and index are written. A pixel and a sample take two "
          "subtractions, a product, a multiply-add and a comparison."};
}

Parameter threads_knob() {
  return {.name = "block",
          .label = "Block",
          .help = "The threads of a block",
          .initial = std::int64_t{256},
          .unit = "threads",
          .choices = {"32", "64", "128", "256", "512", "1024"}};
}

}  // namespace warpscope::nearest
