#pragma once

#include <optional>

#include "core/files/csv.hpp"
#include "core/files/output_file.hpp"
#include "engine/spread/team.hpp"

namespace warpscope {

// A file that rank 0 writes, whole or not at all, from the text of every rank. Its functions are collective.
class TeamFile {
 public:
  TeamFile(Team& team, const std::filesystem::path& path);

  // Writes rank 0's text, and ignores the others'.
  void write(std::string_view text);
  // Writes what each rank's `produce` gives to its sink, one rank's after another's. Text is held a piece at a time.
  void write_in_turn(const std::function<void(const TextSink&)>& produce);
  void commit();

 private:
  Team& team_;
  std::optional<OutputFile> file_;
};

}  // namespace warpscope
