#pragma once

#include <filesystem>

#include "workloads/nearest/runs/map_run.hpp"

// What leaves a run. Each throws BadInput unless the run's map is complete.
namespace warpscope::nearest {

void write_squared_distances(const MapRun& run, const std::filesystem::path& path, Context& context);
void write_indices(const MapRun& run, const std::filesystem::path& path, Context& context);
// Of the samples in the run's map.
void write_weights(const MapRun& run, const std::filesystem::path& path);

struct Summary {
  double largest = 0;
  double mean = 0;
};

// Of the squared distances of the whole grid, whatever the radius.
Summary summarise_map(const MapRun& run, Context& context);

}  // namespace warpscope::nearest
