#include "ui/files/text_size.hpp"

#include <algorithm>
#include <fstream>

#include "core/files/output_file.hpp"
#include "ui/files/state_folder.hpp"

namespace warpscope::ui {
namespace {

std::filesystem::path text_size_file() { return state_folder() / "warpscope/text-size"; }

}  // namespace

int saved_text_size() {
  int percent = 0;
  if (!state_folder().empty()) std::ifstream(text_size_file()) >> percent;
  return std::ranges::count(text_sizes, percent) > 0 ? percent : text_sizes.front();
}

void save_text_size(int percent) {
  if (state_folder().empty()) return;
  std::error_code reported_below;
  std::filesystem::create_directories(text_size_file().parent_path(), reported_below);
  OutputFile file(text_size_file());
  file.write(std::to_string(percent) + '\n');
  file.commit();
}

}  // namespace warpscope::ui
