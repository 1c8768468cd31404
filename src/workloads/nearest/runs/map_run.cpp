#include "workloads/nearest/runs/map_run.hpp"

#include <fmt/format.h>

#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/nearest/runs/map_kernels.hpp"

namespace warpscope::nearest {
namespace {

// The array itself for a run on the host, and a copy in `scratch` for one on the device. Null if the array is empty.
template <class T>
const T* place_for_run(const std::vector<T>& array, Scratch& scratch, Where where, const Context& context) {
  if (array.empty()) return nullptr;
  if (where == Where::host) return array.data();
  T* const copy = scratch.reserve<T>(where, std::ssize(array));
  gpu::copy(copy, array.data(), std::ssize(array) * std::int64_t{sizeof(T)}, context.stream());
  return copy;
}

}  // namespace

MapRun::MapRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where)
    : BaseRun(std::move(problem), std::move(knobs), context, where),
      squared_(where, 4 * this->problem().geometry.pixels()),
      index_(where, squared_.bytes()) {
  context.fill_with_zeros(where, squared_.data(), squared_.bytes());
  if (where == Where::device) {
    gpu::fill(index_.data(), 0xff, index_.bytes(), context.stream());
  } else {
    std::memset(index_.data(), 0xff, index_.bytes());
  }
  load_problem();
}

void MapRun::load_problem() {
  samples_ = place_for_run(problem().centred_samples, samples_copy_, where(), context());
  const Grid grid = problem().grid();
  host_centres_.clear();
  for (int x = 0; x < grid.width; ++x) host_centres_.push_back(grid.x(x));
  for (int y = 0; y < grid.height; ++y) host_centres_.push_back(grid.y(y));
  centres_ = place_for_run(host_centres_, centres_copy_, where(), context());
  outline_ = {place_for_run(problem().outline, outline_copy_, where(), context())};
}

bool MapRun::retune(std::shared_ptr<const Problem> problem, const Values& knobs) {
  if (problem->settings.at("grid") != this->problem().settings.at("grid")) return false;
  adopt(std::move(problem), knobs);
  set_step(0);
  load_problem();
  return true;
}

Map MapRun::map_numbered(std::int64_t number) const {
  return {problem().grid(), samples_, problem().acquired(number), squared_.data<float>(), index_.data<int>()};
}

// A GPU needs many pixels at once to be busy, so on the device a small chunk has fewer samples instead of fewer pixels.
MapRun::ChunkLimits MapRun::chunk_limits(const Map& map) const {
  if (where() == Where::host) return {1, problem().geometry.pixels(), map.count, map.count};
  constexpr std::int64_t most_pairs = std::int64_t{1} << 36;  // pairs of a pixel and a sample; keeps a launch short
  return {1 << 20, most_pairs / map.count, 256, 1 << 16};
}

Chunk MapRun::plan_chunk(const Map& map, std::int64_t affordable) const {
  const ChunkLimits limits = chunk_limits(map);
  const std::int64_t left = problem().geometry.pixels() - next_.first_pixel;
  const std::int64_t items = std::clamp<std::int64_t>(affordable, 1, std::min(limits.most_items, left));
  Chunk chunk = next_;
  if (chunk.first_sample == 0) {
    const std::int64_t pixels = items == left ? left : std::max(items - items % limits.pixel_grain, limits.pixel_grain);
    chunk.end_pixel = chunk.first_pixel + static_cast<int>(std::min(pixels, left));
  }
  const auto samples = std::clamp<std::int64_t>(divide_up(items * map.count, chunk.pixels()), limits.fewest_samples,
                                                limits.most_samples);
  chunk.end_sample = std::min(chunk.first_sample + static_cast<int>(samples), map.count);
  return chunk;
}

Progress MapRun::advance(std::int64_t target, std::int64_t max_items) {
  Progress progress;
  while (step() < std::min(target, problem().maps())) {
    const Map map = map_numbered(step() + 1);
    const Chunk chunk = plan_chunk(map, progress.items == 0 ? max_items : std::numeric_limits<std::int64_t>::max());
    const auto items_up_to = [&](std::int64_t sample) { return chunk.pixels() * sample / map.count; };
    const std::int64_t items = items_up_to(chunk.end_sample) - items_up_to(chunk.first_sample);
    if (progress.items > 0 && items > max_items - progress.items) break;

    if (at_start()) begin_map(map);
    compute(map, chunk);
    gap_is_current_ = false;
    progress.items += items;
    next_ = chunk.end_sample < map.count ? Chunk{chunk.first_pixel, chunk.end_pixel, chunk.end_sample}
                                         : Chunk{chunk.end_pixel};
    if (next_.first_pixel == problem().geometry.pixels()) set_step(step() + 1);
  }
  return progress;
}

void MapRun::drop_partial_step() { next_ = {}; }

Region MapRun::bounds(std::size_t /*field*/) const {
  return {0, 0, problem().geometry.width, problem().geometry.height};
}

Band MapRun::read(std::size_t field, const Region& region, Scratch& scratch) const {
  const MutableBand band = scratch.band(where(), ElementType::f32(), region);
  derive_field(map(), field, band, context());
  return band.view();
}

void MapRun::write(std::size_t field, const Band& band) {
  if (field != NearestProblem::distance)
    throw BadInput("only the distance can be edited; move a sample to change the index");
  store_distances(map(), band, context());
  gap_is_current_ = false;
}

Gap MapRun::largest_gap() const {
  if (!gap_is_current_ && pixels_done() > 0) {
    gap_ = find_largest_gap(*this, context());
    gap_is_current_ = true;
  }
  return gap_;
}

Decomposition MapRun::decomposition() const {
  const GridGeometry& geometry = problem().geometry;
  Decomposition result = decompose({geometry.width, geometry.height});
  if (!result.reads) {
    result.reads = [count = map().count](Point /*pixel*/) {
      return Reads{fmt::format("all {} samples, and no other pixel", format_count(count))};
    };
  }
  result.storage = {.pitch = std::int64_t{4} * geometry.width, .unit_bytes = 4, .remark = "in each of two arrays"};
  return result;
}

std::vector<KernelArray> MapRun::arrays() const {
  const Region pixels = bounds(0);
  const Storage storage{.pitch = 4 * pixels.width, .unit_bytes = 4};
  return {{samples_array, samples_, problem().count() * std::int64_t{sizeof(CentredPoint)}},
          {"the columns' x", centres_, 4 * pixels.width},
          {"the rows' y", centres_ + pixels.width, 4 * pixels.height},
          {"the distances", squared_.data(), squared_.bytes(), pixels, storage},
          {"the indices", index_.data(), index_.bytes(), pixels, storage}};
}

}  // namespace warpscope::nearest
