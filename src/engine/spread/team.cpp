#include "engine/spread/team.hpp"

#include <fmt/format.h>

namespace warpscope {

void Team::send(int /*to*/, std::string_view /*bytes*/) { throw std::logic_error("there is no other rank"); }

std::string Team::receive(int /*from*/) { throw std::logic_error("there is no other rank"); }

Team& alone() {
  static Team team;
  return team;
}

void succeed_together(Team& team, const std::function<void()>& work) {
  if (team.size() == 1) {
    work();
    return;
  }
  std::string failure;  // the status in one byte, and then the message
  try {
    work();
  } catch (const std::exception& error) {
    failure = static_cast<char>(exit_status_of(error)) + describe(error);
  }
  for (int rank = 0; const std::string& each : team.gather_bytes(failure)) {
    if (!each.empty())
      throw SharedFailure((rank == 0 ? "" : fmt::format("rank {}: ", rank)) + each.substr(1),
                          static_cast<ExitStatus>(each[0]));
    ++rank;
  }
}

}  // namespace warpscope
