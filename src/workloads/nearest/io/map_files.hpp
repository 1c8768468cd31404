#pragma once

#include <filesystem>

#include "workloads/nearest/runs/map_run.hpp"

// The files and figures that are made from a run's map. Each function throws BadInput unless the map is complete.
namespace warpscope::nearest {

void write_squared_distances(const MapRun& run, const std::filesystem::path& path, Context& context);
void write_indices(const MapRun& run, const std::filesystem::path& path, Context& context);
// Writes the cell areas of the samples that the run's present map includes: as an array if the name ends in
// .npy, and otherwise as a table.
void write_weights(const MapRun& run, const std::filesystem::path& path);

struct Summary {
  double largest = 0;
  double mean = 0;
};

// The largest and the mean squared distance, over the whole grid whatever the outline or the disc.
Summary summarise_map(const MapRun& run, Context& context);

}  // namespace warpscope::nearest
