#include "workloads/nearest/jobs.hpp"

#include <fmt/format.h>
#include "workloads/nearest/model/problem.hpp"

namespace warpscope::nearest {
namespace {

Values job(const char* pattern, std::int64_t shots, std::int64_t readout, Size grid, Values more = {}) {
  more.set("samples", pattern);
  more.set("shots", shots);
  more.set("readout", readout);
  more.set("grid", grid);
  return more;
}

Values played(Values values, std::int64_t batch) {
  values.set("batch", batch);
  return values;
}

std::vector<Job> presets(Where where) {
  const bool gpu = where == Where::device;
  const Size grid = gpu ? Size{2048, 2048} : Size{240, 240};
  const Values round{{"radius", "0.5"}};
  const Values spiral{{"radius", "0.5"}, {"turns", 2.5}, {"focus", 1.4}};
  std::vector<Job> jobs{
      {"Golden-angle radial", played(job("golden-angle", gpu ? 34 : 21, gpu ? 60 : 40, grid, round), gpu ? 3 : 5)},
      {"Radial", job("radial", 24, 48, grid, round)},
      {"Variable-density spiral", played(job("spiral", 5, 200, grid, spiral), gpu ? 2 : 5)},
      {"Cartesian, undersampled", job("cartesian", 20, 48, grid, {{"focus", 1.6}})},
      {"Cartesian, jittered", job("cartesian", 24, 24, grid, {{"jitter", 0.35}})},
      {"Random, sample by sample", played(job("random", 16, 16, grid), 1)},
      {"A scan of 49,152 samples", job("radial", 96, 512, grid, round)}};
  if (gpu) jobs.push_back({"A million samples", job("golden-angle", 1000, 1000, grid, round)});
  return jobs;
}

std::vector<Job> simulated_presets() {
  const Size grid{96, 96};
  const Values round{{"radius", "0.5"}};
  return {{"Golden-angle radial", played(job("golden-angle", 13, 16, grid, round), 1)},
          {"Radial", job("radial", 12, 24, grid, round)},
          {"Variable-density spiral",
           played(job("spiral", 3, 80, grid, {{"radius", "0.5"}, {"turns", 2.5}, {"focus", 1.4}}), 1)},
          {"Cartesian, jittered", job("cartesian", 14, 14, grid, {{"jitter", 0.35}})},
          {"Random, sample by sample", played(job("random", 8, 8, grid), 1)}};
}

bool suits_simulator(const Problem& problem) {
  return problem.items_per_step * static_cast<double>(as_nearest(problem).count()) <= 2e7;
}

std::vector<Job> bench_jobs(Where where) {
  if (where == Where::host) return {{"2,048 radial samples on 256²", job("radial", 32, 64, {256, 256})}};
  return {{"49,152 radial samples on 2048²", job("radial", 96, 512, {2048, 2048})},
          {"a million golden-angle samples on 8192²", job("golden-angle", 1000, 1000, {8192, 8192})}};
}

std::vector<Job> verify_jobs() {
  const Values far{{"extent", "1000000:1000001,2000000:2000001"},
                   {"move", "0=1000000.1:2000000.2,1=1000000.7:2000000.4,2=1000000.45:2000000.9"}};
  return {{"one sample, one pixel", job("random", 1, 1, {1, 1})},
          {"a row wider than 4096", job("random", 3, 11, {4099, 1})},
          {"a column taller than 4096", job("random", 31, 1, {2, 4133})},
          {"exact ties", job("cartesian", 16, 8, {64, 32}, {{"extent", "-0.5078125:0.4921875,-0.515625:0.484375"}})},
          {"four-way ties among 4,096 samples", job("cartesian", 64, 64, {64, 64}, {{"extent", "-0.5:0.5"}})},
          {"a repeated sample", job("cartesian", 4, 4, {16, 16}, {{"move", "2=0:0,15=0:0,14=-0.5:-0.5"}})},
          {"spokes that share a centre", job("radial", 41, 50, {131, 97}, {{"radius", "0.5"}})},
          {"samples on one line", job("radial", 1, 1025, {65, 63})},
          {"samples on one circle", job("golden-angle", 1023, 1, {127, 129})},
          {"a crowded centre and empty corners",
           job("spiral", 3, 700, {150, 111}, {{"turns", 9.0}, {"focus", 4.0}, {"extent", "-2:1.5"}})},
          {"few samples on many pixels", job("random", 7, 9, {517, 301})},
          {"more samples than pixels", job("golden-angle", 183, 181, {33, 31})},
          {"over a million samples", job("random", 1025, 1024, {9, 5})},
          {"most samples outside", job("random", 40, 40, {45, 70}, {{"extent", "0.45:0.6,-0.01:0.02"}})},
          {"a stray sample", job("random", 10, 10, {50, 50}, {{"move", "7=1e7:-3e6"}})},
          {"far from the origin", job("random", 3, 1, {37, 41}, far)},
          {"an acquisition in batches", played(job("golden-angle", 13, 400, {70, 67}, {{"jitter", 0.5}}), 1100)}};
}

std::vector<Job> simulated_verify_jobs() {
  return {{"one sample, one pixel", job("random", 1, 1, {1, 1})},
          {"exact ties", job("cartesian", 8, 4, {16, 8}, {{"extent", "-0.53125:0.46875,-0.5625:0.4375"}})},
          {"more samples than a tile", job("radial", 21, 50, {13, 11}, {{"radius", "0.5"}})},
          {"few samples on many pixels", job("random", 3, 5, {67, 33})},
          {"an acquisition in batches", played(job("golden-angle", 5, 13, {19, 17}, {{"jitter", 0.5}}), 30)}};
}

Values small_job_like(const Problem& /*problem*/) {
  return job("golden-angle", 34, 40, {161, 130}, {{"radius", "0.5"}});
}

std::vector<Job> size_sweep(const Problem& problem) {
  std::vector<Job> jobs;
  for (std::int64_t side = 16; side <= 8192; side *= 2) {
    Values values = played(problem.settings, 0);
    values.set("grid", Size{side, side});
    values.set("radius", "none");  // a coarse grid may have no point in the disc
    jobs.push_back({fmt::format("{0}x{0}", side), values});
  }
  return jobs;
}

}  // namespace

JobLists job_lists() {
  return {presets,    bench_jobs,        verify_jobs,           small_job_like,
          size_sweep, simulated_presets, simulated_verify_jobs, suits_simulator};
}

}  // namespace warpscope::nearest
