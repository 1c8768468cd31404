#include "workloads/nearest/outputs.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "workloads/nearest/io/map_files.hpp"

namespace warpscope::nearest {
namespace {

using Path = std::filesystem::path;

// A name with no extension is accepted, since it may be a pipe or a device.
void require_extension(const Path& path, std::string_view extension, std::string_view what) {
  if (!path.has_extension() || extension_of(path) == extension) return;
  throw BadInput(fmt::format("{}: {}; end the name in {}", path.string(), what, extension));
}

void save_distances(const Problem& /*problem*/, const Run& run, const Path& path, Context& context) {
  write_squared_distances(as_map_run(run), path, context);
}

void save_indices(const Problem& /*problem*/, const Run& run, const Path& path, Context& context) {
  write_indices(as_map_run(run), path, context);
}

void save_weights(const Problem& /*problem*/, const Run& run, const Path& path, Context& /*context*/) {
  write_weights(as_map_run(run), path);
}

}  // namespace

std::vector<Output> outputs() {
  return {
      {.check_name =
           [](const Path& path) { require_extension(path, ".npy", "squared distances are saved as a NumPy array"); },
       .save = save_distances},
      {"index", "Save the number of each pixel's nearest sample, as .npy",
       [](const Path& path) { require_extension(path, ".npy", "the index is saved as a NumPy array"); }, save_indices},
      {"weights", "Save the area of each sample's cell, as CSV",
       [](const Path& path) { require_extension(path, ".csv", "weights are saved as CSV"); }, save_weights}};
}

}  // namespace warpscope::nearest
