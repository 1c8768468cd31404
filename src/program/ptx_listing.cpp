#include "program/ptx_listing.hpp"

#include <set>

#include "core/text.hpp"
#include "inspect/names.hpp"
#include "user_code/compile/log.hpp"

namespace warpscope::program {
namespace {

// For each location of a module, whether it is on the line or was inlined there.
std::vector<bool> locations_on(const Recording& recording, const ptx::Module& module, const std::string& file,
                               int line) {
  std::vector<bool> is_on;
  is_on.reserve(module.locations.size());
  for (const ptx::Location& location : module.locations) {
    is_on.push_back((location.line == line && recording.file_name(module.files[location.file]) == file) ||
                    (location.inlined_at != ptx::none && is_on[location.inlined_at]));
  }
  return is_on;
}

}  // namespace

std::string ptx_of_line(const Recording& recording, const std::string& file, int line) {
  std::set<int> modules;
  for (const auto& [number, launch] : recording.report.capture.launches) modules.insert(launch.module);
  std::string listing;
  int room = 500;
  for (const int number : modules) {
    const ptx::Module& module = recording.module(number);
    const std::vector<bool> is_on = locations_on(recording, module, file, line);
    const std::string text = recording.ptx_text(number);
    const std::vector<std::string_view> lines = user_code::lines_of(text);
    for (const ptx::Function& function : module.functions) {
      std::string heading = "// " + inspect::short_kernel_name(ptx::readable_name(function.name)) + '\n';
      for (const ptx::Instruction& instruction : function.instructions) {
        if (instruction.location == ptx::none || !is_on[instruction.location]) continue;
        if (room-- == 0) return listing + "// and more\n";
        std::string written(trim(lines.at(instruction.ptx_line - 1)));
        std::erase(written, '\t');
        listing += std::exchange(heading, "") + written + '\n';
      }
    }
  }
  return listing;
}

}  // namespace warpscope::program
