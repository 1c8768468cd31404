#include "support/ripple.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/files/output_file.hpp"
#include "engine/model/base_run.hpp"
#include "engine/model/decomposition.hpp"
#include "support/ripple_kernels.hpp"

namespace warpscope::test {
namespace {

enum class Method { reference, loop, too_high, not_a_number, wrong_when_wide };

double field_bytes(const Problem& problem) { return problem.items_per_step * sizeof(float); }

class RippleRun final : public BaseRun<Problem> {
 public:
  RippleRun(std::shared_ptr<const Problem> problem, Context& context, Where where, Method method)
      : BaseRun(std::move(problem), {}, context, where),
        method_(method),
        heights_(where, static_cast<std::int64_t>(field_bytes(this->problem()))) {
    context.fill_with_zeros(where, heights_.data(), heights_.bytes());
  }

  Progress advance(std::int64_t target, std::int64_t max_items) override {
    if (step() >= target) return {};
    const Region all = bounds(0);
    const std::int64_t rows = std::clamp<std::int64_t>(max_items / all.width, 1, all.height - rows_done_);
    compute(band({all.x, all.y + rows_done_, all.width, rows}));
    rows_done_ += rows;
    if (rows_done_ == all.height) finish();
    return {rows * all.width};
  }

  [[nodiscard]] Region bounds(std::size_t /*field*/) const override {
    const Size size = problem().settings.size("size");
    return {-(size.width / 2), -(size.height / 2), size.width, size.height};
  }

  [[nodiscard]] Band read(std::size_t /*field*/, const Region& region, Scratch& /*scratch*/) const override {
    return band(region).view();
  }

  void write(std::size_t /*field*/, const Band& from) override { context().copy(band(from.region), from); }
  bool retune(std::shared_ptr<const Problem> /*problem*/, const Values& /*knobs*/) override { return false; }

  [[nodiscard]] Decomposition decomposition() const override {
    return undivided(problem().settings.size("size"), "one loop");
  }

 private:
  void drop_partial_step() override { rows_done_ = 0; }

  [[nodiscard]] MutableBand band(const Region& region) const {
    const Region all = bounds(0);
    float* corner = heights_.data<float>() + (region.y - all.y) * all.width + region.x - all.x;
    return {where(), ElementType::f32(), region, reinterpret_cast<std::byte*>(corner),
            row_bytes(ElementType::f32(), all.width)};
  }

  void compute(const MutableBand& rows) const {
    const double wavelength = problem().settings.real("wavelength");
    if (method_ != Method::reference) {
      compute_ripple(rows, static_cast<float>(wavelength), context());
      return;
    }
    for (std::int64_t y = 0; y < rows.region.height; ++y) {
      for (std::int64_t x = 0; x < rows.region.width; ++x) {
        const double distance = std::hypot(rows.region.x + x, rows.region.y + y);
        rows.row<float>(y)[x] = static_cast<float>(std::cos(2 * std::numbers::pi * distance / wavelength));
      }
    }
  }

  void finish() {
    set_step(1);
    float* const centre = band({0, 0, 1, 1}).row<float>(0);
    if (method_ == Method::too_high) *centre += static_cast<float>(2 * RippleWorkload::tolerance);
    if (method_ == Method::not_a_number) *centre = std::nanf("");
    if (method_ == Method::wrong_when_wide && bounds(0).width > 100) *centre = 0;
  }

  Method method_;
  Memory heights_;
  std::int64_t rows_done_ = 0;
};

template <Where where, Method method>
Implementation ripple_implementation(const char* name, int speed_rank) {
  return {.name = name,
          .technique = "A cosine for each element",
          .where = where,
          .speed_rank = speed_rank,
          .memory_bytes = field_bytes,
          .start = [](std::shared_ptr<const Problem> problem, const Values&, Context& context) -> std::unique_ptr<Run> {
            return std::make_unique<RippleRun>(std::move(problem), context, where, method);
          }};
}

std::vector<Implementation> table(bool with_faults) {
  std::vector implementations{ripple_implementation<Where::host, Method::reference>("reference", 0),
                              ripple_implementation<Where::host, Method::loop>("cpu", 1),
                              ripple_implementation<Where::device, Method::loop>("global", 2)};
  if (with_faults) {
    implementations.push_back(ripple_implementation<Where::host, Method::too_high>("too-high", -1));
    implementations.push_back(ripple_implementation<Where::host, Method::not_a_number>("not-a-number", -1));
    implementations.push_back(ripple_implementation<Where::host, Method::wrong_when_wide>("wrong-when-wide", -1));
  }
  return implementations;
}

JobLists ripple_jobs() {
  using Jobs = std::vector<Job>;
  const auto pond = [](Where /*where*/) { return Jobs{{"Pond", {}}}; };
  return {.presets = pond,
          .bench = pond,
          .verify = [] { return Jobs{{"a drop", {{"size", Size{1, 1}}}}, {"a pond", {{"size", Size{131, 77}}}}}; },
          .small_like = [](const Problem& /*problem*/) { return Values{{"size", Size{33, 17}}}; },
          .size_sweep =
              [](const Problem& /*problem*/) {
                return Jobs{{"16x16", {{"size", Size{16, 16}}}}, {"32x32", {{"size", Size{32, 32}}}}};
              }};
}

Json centre_of(const Run& run, Context& context) {
  BorrowedScratch scratch(context);
  const Band centre = context.bring(run.read(0, {0, 0, 1, 1}, scratch), Where::host, scratch);
  return {{"centre", *centre.row<float>(0)}};
}

void save_centre(const Problem& /*problem*/, const Run& run, const std::filesystem::path& path, Context& context) {
  OutputFile file(path);
  file.write(centre_of(run, context).dump());
  file.commit();
}

}  // namespace

RippleWorkload::RippleWorkload(bool with_faults)
    : Workload({.name = "ripple",
                .title = "Ripple",
                .summary = "A circular wave",
                .step_name = "step",
                .rate_unit = "elements/s",
                .item_name = "element",
                .world_is_field = true,
                .parameters = {{.name = "size", .label = "Size", .initial = Size{300, 200}, .min = 1, .max = 2000},
                               {.name = "wavelength",
                                .label = "Wave",
                                .initial = 40.0,
                                .role = Parameter::Role::live,
                                .min = 20,
                                .max = 100}},
                .implementations = table(with_faults),
                .jobs = ripple_jobs(),
                .outputs = {{.save = save_centre}}}) {}

std::shared_ptr<const Problem> RippleWorkload::prepare(const Values& values, std::stop_token /*stop*/) const {
  auto problem = std::make_shared<Problem>();
  problem->settings = values.with_defaults(about().parameters);
  const Size size = problem->settings.size("size");
  problem->fields = {{"height", ElementType::f32(), tolerance}};
  problem->items_per_step = static_cast<double>(size.width * size.height);
  problem->last_step = 1;
  return problem;
}

void RippleWorkload::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  BorrowedScratch scratch(context);
  paint_ripple(run.read(0, run.bounds(0), scratch), view, canvas, context);
}

Json RippleWorkload::report(const Problem& /*problem*/, const Run& run, Context& context) const {
  return centre_of(run, context);
}

}  // namespace warpscope::test
