// warpscope-mpi: the commands `rays` and `genes`, on the ranks that a launcher starts.

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/mpi/mpi_team.hpp"
#include "core/gpu_choice.hpp"
#include "core/host.hpp"
#include "core/host_memory.hpp"
#include "engine/spread/spread_job.hpp"
#include "workloads/registry.hpp"

namespace warpscope::cli {
namespace {

std::string node_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// Collective. Returns how many ranks have this same key, and this rank's place among them.
std::pair<int, int> place_among_like(Team& team, const std::string& key) {
  const std::vector<std::string> keys = team.gather_bytes(key);
  return {std::ranges::count(keys, key), std::count(keys.begin(), keys.begin() + team.rank(), key)};
}

// Collective. Ranks that the launcher has left on the same cores divide them up.
void share_cores(Team& team) {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  const int sharers =
      place_among_like(team, node_name().append(reinterpret_cast<const char*>(&cores), sizeof cores)).first;
  limit_threads(std::max(host_threads() / sharers, 1));
}

// Collective. A node's ranks take its GPUs in turn, unless the user has chosen one.
void share_gpus(Team& team, std::optional<int> chosen) {
  const int place = place_among_like(team, node_name()).second;
  succeed_together(team, [&] {
    if (chosen) {
      choose_gpu(*chosen);
    } else if (const std::vector<std::string> gpus = usable_gpus(); gpus.size() > 1) {
      use_only_gpu(gpus[place % gpus.size()]);
    }
  });
}

ExitStatus run_on_ranks(const std::vector<std::string>& arguments, Team& team) {
  Request request;
  succeed_together(team, [&] {
    request = parse_arguments(arguments, all_workloads());
    const bool spreads =
        request.command == Command::run && dynamic_cast<const Spreadable*>(&request.workload()) != nullptr;
    if (!spreads && request.command != Command::help)
      throw BadInput("only `rays` and `genes` run under MPI, and with no window; use the plain program for the rest");
  });
  if (request.command == Command::help) {
    if (team.rank() == 0) std::cout << request.help;
    return ExitStatus::done;
  }
  share_cores(team);
  share_gpus(team, request.gpu);
  const ExitStatus status = run_command(request, team, std::cout);
  if (!std::cout.flush()) throw MachineError("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace warpscope::cli

int main(int argc, char** argv) {
  using namespace warpscope;
  cli::MpiTeam team(argc, argv);
  fit_threads_to_ulimit();
  try {
    return static_cast<int>(cli::run_on_ranks({argv + 1, argv + argc}, team));
  } catch (const SharedFailure& failure) {
    if (team.rank() == 0) tell_user(failure.what());
    return static_cast<int>(failure.status);
  } catch (const std::exception& error) {
    tell_user((team.rank() == 0 ? "" : "rank " + std::to_string(team.rank()) + ": ") + describe(error));
    if (team.size() > 1) cli::MpiTeam::abort(exit_status_of(error));
    return static_cast<int>(exit_status_of(error));
  }
}
