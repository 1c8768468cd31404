#include "workloads/rays/runs/sweep_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "workloads/rays/model/sums.hpp"

namespace warpscope::rays {
namespace {

constexpr std::int64_t counts_a_row = Sums::size - Sums::amplitude_parts;

std::int64_t amplitudes_a_row(const RaysProblem& problem) {
  return static_cast<std::int64_t>(problem.wave_count()) * Sums::amplitude_parts;
}

template <class T>
std::int64_t bytes_of(const std::vector<T>& items) {
  return std::ssize(items) * std::int64_t{sizeof(T)};
}

}  // namespace

SweepRun::SweepRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where)
    : BaseRun(std::move(problem), std::move(knobs), context, where) {
  const TargetGeometry& geometry = *this->problem().geometry;
  setup_ = this->problem().trace_setup({}, {});
  if (where == Where::device) {
    geometry_copy_ = Memory(where, static_cast<std::int64_t>(geometry_bytes(geometry)));
    std::byte* next = geometry_copy_.data();
    const auto upload = [&]<class T>(const std::vector<T>& items) {
      gpu::copy(next, items.data(), bytes_of(items), context.stream());
      return reinterpret_cast<const T*>(std::exchange(next, next + bytes_of(items)));
    };
    setup_.tree = {upload(geometry.nodes), upload(geometry.faces), upload(geometry.planes), setup_.tree.diagonal};
    if (setup_.face_groups != nullptr) setup_.face_groups = upload(geometry.mesh.face_groups);
  }
  load_problem();
}

double SweepRun::results_bytes(const RaysProblem& problem) {
  const double pixels = problem.image ? std::pow(problem.image->side, 2) : 0;
  return static_cast<double>(problem.directions() * (amplitudes_a_row(problem) + counts_a_row)) * sizeof(double) +
         pixels * sizeof(Returned);
}

double SweepRun::geometry_bytes(const TargetGeometry& geometry) {
  return static_cast<double>(bytes_of(geometry.nodes) + bytes_of(geometry.faces) + bytes_of(geometry.planes) +
                             bytes_of(geometry.mesh.face_groups));
}

const void* SweepRun::in_run_memory(std::span<const std::byte> bytes, Scratch& copy) const {
  if (where() == Where::host || bytes.empty()) return bytes.data();
  std::byte* memory = copy.reserve(where(), std::ssize(bytes));
  gpu::copy(memory, bytes.data(), std::ssize(bytes), context().stream());
  return memory;
}

void SweepRun::load_problem() {
  waves_.clear();
  for (std::size_t index = 0; index < problem().wave_count(); ++index) waves_.push_back(problem().wave(index));
  TraceSetup setup = problem().trace_setup({}, waves_);
  setup.tree = setup_.tree;
  setup.face_groups = setup_.face_groups;
  setup.waves = in_run_memory(waves_, waves_copy_);
  setup.materials = in_run_memory(problem().materials, materials_copy_);
  setup_ = setup;
  results_ = results_memory_.reserve<double>(where(), problem().directions() * row_length());
}

bool SweepRun::retune(std::shared_ptr<const Problem> problem, const Values& knobs) {
  if (as_rays(*problem).geometry != this->problem().geometry) return false;
  adopt(std::move(problem), knobs);
  set_step(0);
  load_problem();
  adopt_problem();
  return true;
}

TraceSetup SweepRun::trace_setup(const RayGrid& ray_grid) const {
  TraceSetup setup = setup_;
  setup.ray_grid = ray_grid;
  return setup;
}

// The limit keeps a kernel launch short, and lets its rays be counted in 32 bits.
std::int64_t SweepRun::largest_tile(const RaysProblem& problem) {
  return (std::int64_t{1} << 26) / static_cast<std::int64_t>(problem.wave_count());
}

std::int64_t SweepRun::advance_together(std::int64_t target, std::int64_t most_rays) {
  const std::int64_t most = std::min<std::int64_t>(grain().directions, target - step());
  if (next_row_ != 0 || most < 2) return 0;
  int count = 0;
  std::int64_t rays = 0;
  for (; count < most; ++count) {
    const std::int64_t more = problem().ray_grid(step() + count).rays();
    if (rays + more > most_rays) break;
    rays += more;
  }
  if (count < 2) return 0;
  trace_directions(count, results_ + step() * row_length());
  complete_steps(count);
  return rays;
}

std::int64_t SweepRun::advance_rows(const RayGrid& ray_grid, int rows) {
  latest_direction_ = step();
  const int first = next_row_;
  if (first == 0) begin_direction(ray_grid);
  if (first < ray_grid.rows) {
    trace_rows(ray_grid, first, first + rows);
  } else {
    split_rows(ray_grid, first - ray_grid.rows, first - ray_grid.rows + rows);
  }
  if (first + rows == ray_grid.rows) end_first_pass(ray_grid);
  next_row_ = (first + rows) % (passes() * ray_grid.rows);
  if (next_row_ == 0) {
    double* const row = results_ + step() * row_length();
    end_direction(row, row + amplitudes_a_row(problem()));
    complete_steps(1);
  }
  const auto rays_before = [&](std::int64_t row) { return row * ray_grid.columns / passes(); };
  return rays_before(first + rows) - rays_before(first);
}

Progress SweepRun::advance(std::int64_t target, std::int64_t max_items) {
  const std::int64_t most_rays = largest_tile(problem());
  const int least_rows = grain().rows;
  target = std::min(target, problem().directions());
  Progress progress;
  while (step() < target) {
    if (const std::int64_t rays = advance_together(target, std::min(max_items - progress.items, most_rays)); rays > 0) {
      progress.items += rays;
      continue;
    }
    const RayGrid ray_grid = problem().ray_grid(step());
    const auto rows_within = [&](std::int64_t rays) {
      const std::int64_t left = ray_grid.rows - next_row_ % ray_grid.rows;
      const std::int64_t fit = rays / ray_grid.columns;
      return fit >= left ? left : std::min(std::max<std::int64_t>(fit - fit % least_rows, least_rows), left);
    };
    const std::int64_t wanted = rows_within(most_rays);
    // Each pass counts as its share of the rays, which may have been rounded down.
    const std::int64_t room = (std::min(max_items - progress.items, ray_grid.rays()) + 1) * passes() - 1;
    if (wanted * ray_grid.columns > room && progress.items > 0) break;
    progress.items += advance_rows(ray_grid, static_cast<int>(std::min(rows_within(room), wanted)));
  }
  return progress;
}

void SweepRun::drop_partial_step() {
  next_row_ = 0;
  latest_direction_ = 0;
  image_.clear();
}

std::int64_t SweepRun::row_length() const { return amplitudes_a_row(problem()) + counts_a_row; }

Region SweepRun::bounds(std::size_t field) const {
  return {0, 0, field == RaysProblem::amplitudes ? amplitudes_a_row(problem()) : 1, step()};
}

MutableBand SweepRun::band(std::size_t field, const Region& region) const {
  double* const corner = results_ + region.y * row_length() + region.x +
                         (field == RaysProblem::amplitudes ? 0 : amplitudes_a_row(problem()));
  return {where(), ElementType::f64(), region, reinterpret_cast<std::byte*>(corner),
          row_bytes(ElementType::f64(), row_length())};
}

Band SweepRun::read(std::size_t field, const Region& region, Scratch& /*scratch*/) const {
  return band(field, region).view();
}

void SweepRun::write(std::size_t field, const Band& band) { context().copy(this->band(field, band.region), band); }

Decomposition SweepRun::decomposition() const {
  const RayGrid ray_grid = problem().ray_grid(std::max(step() - 1, latest_direction_));
  Decomposition result = decompose({ray_grid.columns, ray_grid.rows});
  result.reads = [](Point /*ray*/) { return Reads{"the nodes and faces along its path, and no other ray"}; };
  result.common_kernels = common_kernels();
  if (result.storage.unit_bytes == 0) result.storage.remark = "it is never stored";
  return result;
}

std::vector<KernelArray> SweepRun::arrays() const {
  const TargetGeometry& geometry = *problem().geometry;
  return {{"the tree's nodes", setup_.tree.nodes, bytes_of(geometry.nodes)},
          {"the faces", setup_.tree.faces, bytes_of(geometry.faces)},
          {planes_array, setup_.tree.planes, bytes_of(geometry.planes)}};
}

const Returned* SweepRun::image() const {
  return image_.update(problem(), {where(), results_, row_length(), step()}, context());
}

std::vector<double> SweepRun::download() const {
  std::vector<double> rows(step() * row_length());
  if (!rows.empty()) download(0, step(), rows.data());
  return rows;
}

void SweepRun::download(std::int64_t first, std::int64_t count, void* rows) const {
  context().copy(where(), rows, results_ + first * row_length(), count * row_length() * std::int64_t{sizeof(double)});
  context().finish(where());
}

void SweepRun::upload(std::int64_t first, std::int64_t count, const void* rows) {
  context().copy(where(), results_ + first * row_length(), rows, count * row_length() * std::int64_t{sizeof(double)});
  context().finish(where());
}

}  // namespace warpscope::rays
