#include "workloads/stack/user_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/host.hpp"
#include "core/random.hpp"
#include "user_code/live/user_implementation.hpp"
#include "workloads/stack/model/embedded.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace {

void plain_sort(const float* in, float* out, int width, int height, int depth) {
  const Index frame = Index{width} * height;
  parallel_ranges(frame, 1 << 10, [&](Index begin, Index end) {
    std::vector<float> column(depth);
    for (Index pixel = begin; pixel < end; ++pixel) {
      for (int z = 0; z < depth; ++z) column[z] = in[z * frame + pixel];
      std::ranges::sort(column);
      for (int z = 0; z < depth; ++z) out[z * frame + pixel] = column[z];
    }
  });
}

user_code::Words numbers_of(const user_code::Shape& shape) {
  return user_code::words_of(static_cast<int>(shape.width), static_cast<int>(shape.height),
                             static_cast<int>(shape.depth));
}

// These three map a random number from 0 to 1 to a value of frame z.
//
// The lowest bits are z, so that no column has a tie by chance and a kernel that fails only on ties is told so.
float made_distinct(float share, int z) {
  constexpr float most_frames = 128;
  constexpr float levels = 65536;
  return (std::floor(share * levels) + static_cast<float>(z) / most_frames) / levels;
}

// There are only four values, so every column of five has a tie.
float made_whole(float share, int /*z*/) { return std::floor(4 * share); }

float made_special(float share, int /*z*/) {
  constexpr std::array values{-HUGE_VALF, -2.5F, 0.0F, 3e38F, HUGE_VALF};
  return values.at(static_cast<std::size_t>(share * values.size()));
}

user_code::Case frames_case(Size size, int depth, const user_code::Variation& variation = {},
                            float (*value_of)(float, int) = made_distinct, const char* remark = "") {
  const user_code::Shape shape{size.width, size.height, depth};
  std::vector<float> values(shape.width * shape.rows());
  for (Index i = 0; i < std::ssize(values); ++i)
    values[i] = value_of(RandomStream(size.height).uniform_float(i), static_cast<int>(i / (size.width * size.height)));
  return {fmt::format("{}x{}x{}{}", size.width, size.height, depth, remark),
          size,
          {{user_code::input_of("in", std::move(values), shape), user_code::output_of<float>("out", shape)},
           numbers_of(shape)},
          variation};
}

std::vector<user_code::Case> frames_cases() {
  const user_code::Variation depth{"depth", "the depth is not 5",
                                   "It may be anything from 1 up: is an array or a network fixed?"};
  const user_code::Variation ties{"ties", "a pixel has equal values",
                                  "Each needs a place of its own. In a rank sort, count the equal ones before it too."};
  const user_code::Variation special{"special-values", "there are ties, negative values and infinities",
                                     "Does padding sort behind everything?"};
  std::vector<user_code::Case> cases;
  for (const Size size : user_code::awkward_pictures()) cases.push_back(frames_case(size, 5));
  cases.push_back(frames_case({64, 64}, 5, ties, made_whole, " with ties"));
  cases.push_back(frames_case({64, 64}, 5, special, made_special));
  for (const int frames : {1, 2, 8, 33, 100}) cases.push_back(frames_case({64, 32}, frames, depth));
  return cases;
}

// Runs a user's kernel, which sorts the whole stack and need not handle NaN. The host replaces each NaN by infinity
// before the call, restores the NaNs afterwards, and computes the operation's result from the sorted columns.
class UserStackRun final : public user_code::UserRun<StackRun> {
 public:
  UserStackRun(std::shared_ptr<const Problem> problem, std::shared_ptr<user_code::Channel> channel, Context& context)
      : UserRun(std::move(problem), std::move(channel), context) {
    const std::span values(static_cast<const float*>(input().values), count_of(this->problem().cube->shape));
    sorted_.resize(values.size());
    const auto is_nan = [](float value) { return std::isnan(value); };
    if (std::ranges::none_of(values, is_nan)) return;
    without_nans_.resize(values.size());
    std::ranges::replace_copy_if(values, without_nans_.begin(), is_nan, HUGE_VALF);
  }

  Progress advance(std::int64_t target, std::int64_t /*max_items*/) override {
    return StackRun::advance(target, std::numeric_limits<std::int64_t>::max());
  }

 private:
  void compute(const Batch& batch) override {
    const user_code::Shape shape{problem().size.width * problem().channels, problem().size.height, batch.layout.depth};
    const float* values = without_nans_.empty() ? static_cast<const float*>(batch.input) : without_nans_.data();
    if (!kernel().call({{user_code::array_at("in", values, shape), user_code::array_at("out", sorted_.data(), shape)},
                        numbers_of(shape)}))
      return;
    parallel_ranges(batch.count, 1 << 10, [&](Index begin, Index end) {
      std::vector<Key32> keys(batch.layout.depth);
      for (Index column = begin; column < end; ++column) finish_column(batch, column, keys);
    });
  }

  void finish_column(const Batch& batch, Index column, std::vector<Key32>& keys) const {
    const Index start = batch.start(column);
    const ColumnLayout layout = batch.layout;
    for (int z = 0; z < layout.depth; ++z)
      keys[z] = to_key(batch.type, std::bit_cast<Key32>(sorted_[start + z * layout.stride]));
    for (int z = 0, last = layout.depth; !without_nans_.empty() && z < layout.depth; ++z) {
      if (const auto key = batch.load<Key32>(start, z); is_nan(batch.type, key)) keys[--last] = key;
    }
    batch.finish(column, StoredColumn<Key32>{keys.data(), 1, layout.depth, batch.type});
  }

  [[nodiscard]] Decomposition decompose(Size items) const override { return kernel().decomposition(items); }

  std::vector<float> without_nans_;  // empty if the input has none
  std::vector<float> sorted_;
};

}  // namespace

user_code::Contract kernel_contract() {
  return {
      .workload = "stack",
      .files = embedded_files(),
      .kernel = "sort_stack",
      .parameters = "const float* in, float* out, int width, int height, int depth",
      .sizes = "int width, int height, int depth",
      .item = "pixel",
      .timed_part = "that of the sort alone",
      .solve = [](const user_code::Words& words) { user_code::call_with(plain_sort, words); },
      .cases = frames_cases,
      .timed_case = [] { return frames_case({2048, 2048}, 5); },
      .fallback_settings = {{"generate", "sky"},
                            {"size", Size{2000, 1000}},
                            {"depth", std::int64_t{7}},
                            {"op", "sort"}},
      .simulated_settings = {{"generate", "sky"}, {"size", Size{192, 96}}, {"depth", std::int64_t{7}}, {"op", "sort"}},
      .refusal = [](const Problem& problem) -> std::string {
        const StackProblem& stack = as_stack(problem);
        if (stack.planes > 1) return "takes only a stack of one plane";
        return stack.type() == ElementType::f32() && stack.axis == 0 ? "" : "takes only float32 frames, along axis 0";
      },
      .memory_bytes = [](const Problem& problem) { return 8 * problem.items_per_step; },
      .start = user_code::start_run<UserStackRun>};
}

}  // namespace warpscope::stack
