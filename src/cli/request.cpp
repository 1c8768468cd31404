#include "cli/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/out_of_memory.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"

namespace warpscope::cli {
namespace {

// Returns the candidates that a --knob setting applies to. "2:depth=8" applies only to the second, and its "2:" is
// removed from `setting`. A setting with no such prefix applies to all.
std::span<Candidate> take_pane_prefix(std::string& setting, std::span<Candidate> candidates) {
  const std::size_t colon = setting.find(':');
  const auto number = colon < setting.find('=') ? parse_integer(setting.substr(0, colon)) : std::nullopt;
  if (!number) return candidates;
  if (*number < 1 || *number > std::ssize(candidates))
    throw BadInput(fmt::format("knob {} is for a pane that --impl does not name", quote(setting)));
  setting.erase(0, colon + 1);
  return candidates.subspan(*number - 1, 1);
}

}  // namespace

std::vector<const Workload*> Request::selected() const {
  if (named) return {&workload()};
  std::vector<const Workload*> all;
  all.reserve(workloads.size());
  for (const auto& entry : workloads) all.push_back(entry.get());
  return all;
}

gpu::Probe requested_gpu(const Request& request, gpu::Simulation::Checks checks) {
  if (request.on_gpu == false) return gpu::with_simulator({.problem = "--on simulator leaves it off"}, checks);
  gpu::Probe probe = render::probe_for(request.display_path);
  if (request.on_gpu && !probe.device) {
    throw MachineError(fmt::format("--on gpu needs a GPU, but {}; {}", probe.problem,
                                   probe.present ? probe.advice : "--on simulator works without one"));
  }
  return probe;
}

std::vector<const Implementation*> named_implementations(const Request& request, const Workload& workload,
                                                         const Problem& problem, const gpu::Probe& probe) {
  std::vector<const Implementation*> implementations;
  for (const std::string& name : request.implementations) {
    implementations.push_back(name == "auto" ? &fastest(workload, problem, probe) : &workload.implementation(name));
    try {
      require_runnable(*implementations.back(), problem, probe);
    } catch (const OutOfMemory& error) {
      throw OutOfMemory(error.what() + others_that_fit(workload, implementations.back(), problem, probe));
    }
  }
  return implementations;
}

std::vector<Candidate> with_knobs(const Request& request, const std::vector<const Implementation*>& implementations) {
  std::vector<Candidate> candidates;
  candidates.reserve(implementations.size());
  for (const Implementation* implementation : implementations) candidates.push_back({implementation});

  for (std::string setting : request.knobs) {
    const std::span<Candidate> addressed = take_pane_prefix(setting, candidates);
    const auto [name, text] = split_setting(setting, "knob");
    std::set<std::string, std::less<>> known;
    for (Candidate& candidate : addressed) {
      for (const Parameter& knob : candidate.implementation->knobs) {
        known.insert(knob.name);
        if (knob.name == name) candidate.knobs.set(knob.name, knob.parse(text));
      }
    }
    if (known.contains(name)) continue;
    throw BadInput(fmt::format("there is no knob {} here: {}", quote(name),
                               known.empty() ? "name an implementation that has knobs with --impl"
                                             : fmt::format("give one of {}", fmt::join(known, ", "))));
  }
  return candidates;
}

Scene requested_scene(const Request& request, const std::vector<const Implementation*>& implementations) {
  return {.workload = &request.workload(),
          .settings = request.values,
          .panes = with_knobs(request, implementations),
          .window = request.shown,
          .look = request.look,
          .simulates = true};
}

void announce(const Problem& problem) {
  if (!problem.notes.empty()) tell_user(one_line(fmt::to_string(fmt::join(problem.notes, "; "))));
  for (const std::string& warning : problem.warnings) tell_user("warning: " + one_line(warning));
}

void warn_of_unusable_gpu(const gpu::Probe& probe) {
  if (probe.present && !probe.device)
    tell_user(fmt::format("using the CPU, because {}; {}", probe.problem, probe.advice));
}

}  // namespace warpscope::cli
