#include "cli/output_checks.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files/destination.hpp"
#include "core/files/output_file.hpp"
#include "core/files/output_name.hpp"
#include "ui/files/frame_writer.hpp"

namespace warpscope::cli {
namespace {

struct FlaggedFile {
  std::string flag;
  std::filesystem::path path;
};

std::vector<FlaggedFile> common_outputs(const Request& request) {
  std::vector<FlaggedFile> files;
  if (!request.out.empty()) files.push_back({"out", request.out});
  if (!request.screenshot.empty()) files.push_back({"screenshot", request.screenshot});
  return files;
}

}  // namespace

void require_distinct_outputs(const Request& request) {
  std::vector<FlaggedFile> files;
  if (request.json) files.push_back({"json", "-"});
  for (const auto& [output, path] : request.outputs) files.push_back({output->flag, path});
  for (FlaggedFile& file : common_outputs(request)) files.push_back(std::move(file));
  if (ui::FrameWriter::is_frame_of(request.clip, request.screenshot)) files.push_back({"clip", request.screenshot});

  for (auto later = files.begin(); later != files.end(); ++later) {
    for (const FlaggedFile& earlier : std::span(files.begin(), later)) {
      if (!same_destination(earlier.path, later->path)) continue;
      throw BadInput(fmt::format("--{} and --{} would both write to {}; give each its own file", earlier.flag,
                                 later->flag, later->path == "-" ? "standard output" : later->path.string()));
    }
  }
}

void require_safe_outputs(const Request& request, std::span<const std::filesystem::path> inputs) {
  std::vector<std::filesystem::path> kept(inputs.begin(), inputs.end());
  kept.insert(kept.end(), request.kernels.begin(), request.kernels.end());
  kept.insert(kept.end(), request.program.sources.begin(), request.program.sources.end());
  kept.emplace_back(request.opened_file);
  for (const FlaggedFile& file : common_outputs(request)) {
    require_not_input(file.path, kept);
    require_writable(file.path);
  }
  if (!request.clip.empty()) ui::FrameWriter::check_clip(request.clip, kept);
}

}  // namespace warpscope::cli
