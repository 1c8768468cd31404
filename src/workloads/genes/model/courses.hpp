#pragma once

#include <string>
#include <vector>

namespace warpscope::genes {

// One measured level of one gene.
struct Observation {
  int experiment = 0;
  int time_point = 0;  // indexes Courses::times
  int gene = 0;
  double level = 0;
};

// Measured time courses. Each experiment's time counts from its earliest row.
struct Courses {
  std::vector<std::string> experiments;
  std::vector<double> times;  // of all experiments, rising from 0
  std::vector<Observation> observations;
  std::vector<std::string> warnings;
};

}  // namespace warpscope::genes
