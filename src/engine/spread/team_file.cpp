#include "engine/spread/team_file.hpp"

namespace warpscope {

TeamFile::TeamFile(Team& team, const std::filesystem::path& path) : team_(team) {
  if (team.rank() == 0) file_.emplace(path);
}

void TeamFile::write(std::string_view text) {
  if (file_) file_->write(text);
}

// An empty message ends a rank's turn.
void TeamFile::write_in_turn(const std::function<void(const TextSink&)>& produce) {
  if (!file_) {
    produce([&](std::string_view text) {
      if (!text.empty()) team_.send(0, text);
    });
    team_.send(0, {});
    return;
  }
  produce([&](std::string_view text) { write(text); });
  for (int rank = 1; rank < team_.size(); ++rank) {
    for (std::string text = team_.receive(rank); !text.empty(); text = team_.receive(rank)) write(text);
  }
}

void TeamFile::commit() {
  if (file_) file_->commit();
}

}  // namespace warpscope
