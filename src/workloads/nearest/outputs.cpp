#include "workloads/nearest/outputs.hpp"

#include "core/files/output_name.hpp"
#include "workloads/nearest/io/map_files.hpp"

namespace warpscope::nearest {
namespace {

using Path = std::filesystem::path;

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
      {.check_name = [](const Path& path) { require_format(path, {".npy"}, "a distance map"); },
       .save = save_distances},
      {"index", "Save the number of each pixel's nearest sample, as .npy",
       [](const Path& path) { require_format(path, {".npy"}, "the index"); }, save_indices},
      {"weights", "Save the area of each sample's cell, as .csv, .tsv or .npy",
       [](const Path& path) { require_format(path, {".csv", ".tsv", ".npy"}, "a list of weights"); }, save_weights}};
}

}  // namespace warpscope::nearest
