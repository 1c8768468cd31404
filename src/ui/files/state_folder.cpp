#include "ui/files/state_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>

namespace warpscope::ui {

std::filesystem::path state_folder() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && state[0] == '/') return state;
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::filesystem::path(home) / ".local/state" : "";
}

std::filesystem::path drafts_folder() {
  const std::filesystem::path state = state_folder();
  return (state.empty() ? std::filesystem::temp_directory_path() : state) / "warpscope/drafts";
}

std::filesystem::path new_draft(const std::string& workload, const std::string& ending) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
  return drafts_folder() / fmt::format("{}-{}-{}{}", workload, date.data(), getpid(), ending);
}

}  // namespace warpscope::ui
