#include "workloads/nearest/user_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/host.hpp"
#include "core/random.hpp"
#include "user_code/live/user_implementation.hpp"
#include "workloads/nearest/model/embedded.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

constexpr double kernel_tolerance = 1e-5;  // the relative tolerance of a squared distance

void plain_map(const CentredPoint* samples, const float* column_x, const float* row_y, float* squared, int* nearest,
               int width, int height, int count) {
  parallel_ranges(std::int64_t{width} * height, 1 << 8, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t pixel = begin; pixel < end; ++pixel) {
      const CentredPoint point{column_x[pixel % width], row_y[pixel / width]};
      Match best;
      for (int i = 0; i < count; ++i) best = nearer(best, {squared_distance(samples[i], point), i});
      squared[pixel] = best.squared;
      nearest[pixel] = best.index;
    }
  });
}

// Accepts an index other than the expected one if that sample is as near to the pixel, within the tolerance.
bool is_equally_near(const user_code::Call& solved, const user_code::Array& output, std::int64_t pixel, double sample) {
  const user_code::Array& samples = solved.arrays[0];
  if (output.type != ElementType::i32() || sample < 0 || sample >= static_cast<double>(samples.shape.width))
    return false;
  const std::int64_t width = output.shape.width;
  const CentredPoint point{solved.arrays[1].as<float>()[pixel % width], solved.arrays[2].as<float>()[pixel / width]};
  return squared_distance(samples.as<CentredPoint>()[static_cast<int>(sample)], point) <=
         solved.arrays[3].as<float>()[pixel] * (1 + kernel_tolerance);
}

// A test case in which the grid points and the samples lie on whole multiples of `unit`.
user_code::Case samples_case(Size size, int count, const user_code::Variation& variation = {}, float unit = 1) {
  const auto lattice = [unit](std::int64_t length) {
    std::vector<float> places(length);
    for (std::int64_t i = 0; i < length; ++i) places[i] = unit * static_cast<float>(i);
    return places;
  };
  std::vector<float> samples(std::size_t{2} * count);
  for (std::int64_t i = 0; i < std::ssize(samples); ++i) {
    const std::int64_t length = i % 2 == 0 ? size.width : size.height;
    samples[i] = unit * std::floor(RandomStream(size.height).uniform_float(i) * static_cast<float>(length + 8) - 4);
  }
  const user_code::Shape shape{size.width, size.height};
  return {fmt::format("{}x{} with {} sample{}{}", size.width, size.height, count, count == 1 ? "" : "s",
                      unit == 1 ? "" : fmt::format(", {} a pixel", unit)),
          size,
          {{user_code::input_of("samples", std::move(samples), {.width = count, .parts = 2}),
            user_code::input_of("column_x", lattice(size.width), {size.width}),
            user_code::input_of("row_y", lattice(size.height), {size.height}),
            user_code::output_of<float>("squared", shape, 0, kernel_tolerance),
            user_code::output_of<int>("nearest", shape)},
           user_code::words_of(static_cast<int>(size.width), static_cast<int>(size.height), count)},
          variation};
}

std::vector<user_code::Case> samples_cases() {
  constexpr int usual_count = 256;
  const user_code::Variation large{
      "large-values", "the coordinates are large",
      "Squared distances then pass 2³¹, so an int overflows, and a first guess may be too small."};
  const user_code::Variation fractions{"fractions", "the coordinates are not whole numbers",
                                       "Is one of them kept in an int?"};
  const user_code::Variation count{"sample-count", "there are not 256 samples",
                                   "If they are staged in tiles, there may be several, and the last may be short."};
  std::vector<user_code::Case> cases;
  for (const Size size : user_code::awkward_pictures()) cases.push_back(samples_case(size, usual_count));
  cases.push_back(samples_case({256, 256}, usual_count, large, 4000));
  cases.push_back(samples_case({256, 256}, usual_count, fractions, 0.003F));
  for (const int samples : {1, 37, 1031}) cases.push_back(samples_case({128, 128}, samples, count));
  return cases;
}

class UserMapRun final : public user_code::UserRun<MapRun> {
 public:
  using UserRun::UserRun;

 private:
  [[nodiscard]] ChunkLimits chunk_limits(const Map& map) const override {
    return {problem().geometry.pixels(), problem().geometry.pixels(), map.count, map.count};
  }

  void compute(const Map& map, const Chunk& chunk) override {
    const Grid grid = map.grid;
    std::vector<float> column_x(grid.width);
    std::vector<float> row_y(grid.height);
    for (int x = 0; x < grid.width; ++x) column_x[x] = grid.x(x);
    for (int y = 0; y < grid.height; ++y) row_y[y] = grid.y(y);
    const user_code::Shape shape{grid.width, grid.height};
    kernel().call(
        {{user_code::array_at("samples", &map.samples->x, {.width = map.count, .parts = 2}),
          user_code::input_of("column_x", std::move(column_x), {grid.width}),
          user_code::input_of("row_y", std::move(row_y), {grid.height}),
          user_code::array_at("squared", map.squared, shape), user_code::array_at("nearest", map.index, shape)},
         user_code::words_of(grid.width, grid.height, map.count)});
    // The user's kernel may write an index that is out of range. It becomes -1, so that nothing looks it up.
    const auto is_out_of_range = [&](int index) { return index < 0 || index >= map.count; };
    std::replace_if(map.index, map.index + chunk.end_pixel, is_out_of_range, -1);
  }

  [[nodiscard]] Decomposition decompose(Size grid) const override { return kernel().decomposition(grid); }
};

}  // namespace

user_code::Contract kernel_contract() {
  return {.workload = "nearest",
          .files = embedded_files(),
          .kernel = "distance_map",
          .parameters =
              "const float2* samples, const float* column_x, const float* row_y, float* squared, int* nearest, "
              "int width, int height, int count",
          .sizes = "int width, int height, int count",
          .item = "pixel",
          .solve = [](const user_code::Words& words) { user_code::call_with(plain_map, words); },
          .cases = samples_cases,
          .timed_case = [] { return samples_case({1024, 1024}, 2048); },
          .also_right = is_equally_near,
          .fallback_settings = {{"samples", "radial"}},
          .simulated_settings = {{"samples", "radial"},
                                 {"shots", std::int64_t{12}},
                                 {"readout", std::int64_t{24}},
                                 {"grid", Size{96, 96}}},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = user_code::start_run<UserMapRun>};
}

}  // namespace warpscope::nearest
