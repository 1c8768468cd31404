#include <fmt/format.h>

#include "core/files/output_file.hpp"
#include "core/host.hpp"
#include "workloads/life/io/rle_encoder.hpp"
#include "workloads/life/io/rule_files.hpp"
#include "workloads/life/io/writers.hpp"
#include "workloads/life/runs/cells.hpp"

namespace warpscope::life {
namespace {

void write_shelf(OutputFile& file, RleEncoder& encoder, Shelf shelf, const Region& extent, int states) {
  constexpr std::int64_t cells_a_part = 1 << 19;
  std::int64_t width = 0;
  for (const Band& band : shelf) width += band.region.width;
  const std::int64_t rows_a_part = divide_up(cells_a_part, width);
  const Region& first = shelf.front().region;
  parallel_in_order(divide_up(first.height, rows_a_part), [&](std::int64_t index) {
    RleEncoder part = RleEncoder::part(states);
    for_each_run(shelf, {extent.x, first.y + index * rows_a_part, extent.width, rows_a_part},
                 [&](Point start, std::int64_t length, int state) {
                   part.add({start.x - extent.x, start.y - extent.y}, length, state);
                 });
    return [&file, &encoder, part = std::move(part)] {
      encoder.append(part);
      file.write(encoder.take_lines());
    };
  });
}

}  // namespace

void write_rle(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const Region extent = live_extent(run, context);
  require_format_holds(problem, extent, path);
  require_within_file_limits(problem, run, extent, path);
  OutputFile file(path);
  file.write(
      fmt::format("#CXRLE Pos={},{} Gen={}\n", problem.corner.x + extent.x, problem.corner.y + extent.y, run.step()));
  if (problem.pattern) {
    for (const std::string& comment : problem.pattern->comments) file.write(comment + '\n');
  }
  file.write(fmt::format("x = {}, y = {}, rule = {}\n", extent.width, extent.height, rule_and_board(problem)));

  RleEncoder encoder(states_of(problem.rule));
  for_each_shelf(run, extent, context,
                 [&](Shelf shelf) { write_shelf(file, encoder, shelf, extent, states_of(problem.rule)); });
  file.write(encoder.finish());
  if (const std::string_view table = text_to_keep(problem.rule); !table.empty()) file.write(fmt::format("\n{}", table));
  file.commit();
}

}  // namespace warpscope::life
