#include "engine/report/report.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "engine/data/context.hpp"

namespace warpscope {
namespace {

std::string cuda_version(int number) { return fmt::format("{}.{}", number / 1000, number % 1000 / 10); }

}  // namespace

const RaceResult* Measurement::baseline() const {
  auto found = std::ranges::find_if(
      results, [&](const RaceResult& result) { return result.timed() && result.implementation == wanted_baseline; });
  if (found == results.end()) found = std::ranges::find_if(results, &RaceResult::timed);
  return found == results.end() ? nullptr : &*found;
}

Machine this_machine(const gpu::Probe& probe) {
  return {.cpu = hardware_name(probe, Where::host),
          .gpu = probe.device,
          .no_gpu = probe.problem,
          .date = fmt::format("{:%F}", std::chrono::system_clock::now()),
          .versions = {{"warpscope", WARPSCOPE_VERSION},
                       {"compiler", WARPSCOPE_COMPILER},
                       {"cuda", WARPSCOPE_CUDA_VERSION},
                       {"driver_cuda", probe.driver_version == 0 ? "none" : cuda_version(probe.driver_version)}}};
}

}  // namespace warpscope
