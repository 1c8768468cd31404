#include "workloads/nearest/io/sample_reader.hpp"

#include "core/files/file_name.hpp"
#include "core/files/npy.hpp"
#include "workloads/nearest/io/array_samples.hpp"
#include "workloads/nearest/io/sample_checks.hpp"

namespace warpscope::nearest {

Trajectory read_trajectory(const std::filesystem::path& path, NumberedRow numbered_row, const std::stop_token& stop) {
  const std::string extension = extension_of(path);
  for (const char* other : {".npz", ".mat", ".h5", ".cfl", ".xlsx", ".xls", ".ods"}) {
    if (extension == other)
      throw file_refusal(path, extension + " files are not read; save the samples as .npy or .csv");
  }
  Trajectory result =
      extension == ".npy" || is_npy(path) ? read_array_samples(path) : read_table_samples(path, numbered_row, stop);
  if (result.samples.empty()) throw file_refusal(path, "there are no samples in it; give a file with at least one");
  return result;
}

bool holds_samples(const std::filesystem::path& path) {
  try {
    return is_npy(path) ? array_holds_samples(path) : table_holds_samples(path);
  } catch (const BadInput&) {
    return false;
  }
}

}  // namespace warpscope::nearest
