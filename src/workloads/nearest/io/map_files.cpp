#include "workloads/nearest/io/map_files.hpp"

#include <fmt/format.h>

#include <functional>

#include "core/error.hpp"
#include "core/files/csv.hpp"
#include "core/files/file_name.hpp"
#include "core/files/npy.hpp"
#include "core/files/output_file.hpp"
#include "workloads/nearest/model/weights.hpp"

namespace warpscope::nearest {
namespace {

void require_complete(const MapRun& run) {
  if (!run.complete()) throw BadInput("the first pane's map is not finished; pause, let it finish, and save again");
}

// Brings one of the map's two arrays to the host, a band at a time. Both have elements of four bytes.
void for_each_band(const MapRun& run, const void* array, Context& context,
                   const std::function<void(const Band&)>& use) {
  const Region whole = run.bounds(0);
  BorrowedScratch scratch(context);
  for (const Region& region : cut_into_bands(whole, ElementType::f32())) {
    const std::int64_t pitch = row_bytes(ElementType::f32(), whole.width);
    const Band band{run.where(), ElementType::f32(), region, static_cast<const std::byte*>(array) + region.y * pitch,
                    pitch};
    use(context.bring(band, Where::host, scratch));
  }
}

void write_array(const MapRun& run, const void* array, ElementType::Kind kind, const std::filesystem::path& path,
                 Context& context) {
  require_complete(run);
  OutputFile file(path);
  file.write(npy_header({kind, 4}, {run.problem().geometry.height, run.problem().geometry.width}));
  for_each_band(run, array, context, [&](const Band& band) {
    const auto bytes = static_cast<std::size_t>(row_bytes(band.type, band.region.width));
    for (std::int64_t y = 0; y < band.region.height; ++y) file.write({band.row<char>(y), bytes});
  });
  file.commit();
}

}  // namespace

void write_squared_distances(const MapRun& run, const std::filesystem::path& path, Context& context) {
  write_array(run, run.map().squared, ElementType::Kind::real, path, context);
}

void write_indices(const MapRun& run, const std::filesystem::path& path, Context& context) {
  write_array(run, run.map().index, ElementType::Kind::integer, path, context);
}

void write_weights(const MapRun& run, const std::filesystem::path& path) {
  require_complete(run);
  const NearestProblem& problem = run.problem();
  const std::vector<double> weights = weights_of(problem, run.map().count);
  OutputFile file(path);
  if (extension_of(path) == ".npy") {
    // An acquisition that is only part way through does not fill the trajectory's shape.
    const bool whole = std::ssize(weights) == problem.count();
    file.write(npy_header({ElementType::Kind::real, 8},
                          whole ? problem.source->shape : std::vector<std::int64_t>{std::ssize(weights)}));
    file.write({reinterpret_cast<const char*>(weights.data()), weights.size() * sizeof(double)});
  } else {
    const char separator = extension_of(path) == ".tsv" ? '\t' : ',';
    file.write(fmt::format("x{0}y{0}weight\n", separator));
    write_rows(std::bind_front(&OutputFile::write, &file), std::ssize(weights), 3,
               [&](std::int64_t i, fmt::memory_buffer& text) {
                 const Sample sample = (*problem.samples)[i];
                 fmt::format_to(fmt::appender(text), "{1}{0}{2}{0}{3:.12g}", separator, sample.x, sample.y, weights[i]);
               });
  }
  file.commit();
}

Summary summarise_map(const MapRun& run, Context& context) {
  require_complete(run);
  float largest = 0;
  double sum = 0;
  for_each_band(run, run.map().squared, context, [&](const Band& band) {
    for (std::int64_t y = 0; y < band.region.height; ++y) {
      for (const float squared : std::span(band.row<float>(y), band.region.width)) {
        largest = std::max(largest, squared);
        sum += squared;
      }
    }
  });
  return {largest, sum / run.problem().items_per_step};
}

}  // namespace warpscope::nearest
