#include <fmt/format.h>

#include <utility>

#include "core/output_file.hpp"
#include "workloads/life/cells.hpp"
#include "workloads/life/formats/writers.hpp"

namespace warpscope::life {
namespace {

// Turns runs of live cells, given in reading order, into lines of RLE.
class RleEncoder {
 public:
  explicit RleEncoder(OutputFile& file) : file_(file) {}

  void add_live(Point start, std::int64_t count) {
    if (start != end_) {
      flush_live();
      if (start.y > end_.y) end_.x = 0;
      put(start.y - end_.y, '$');
      put(start.x - end_.x, 'b');
    }
    live_ += count;
    end_ = {start.x + count, start.y};
  }

  void finish() {
    flush_live();
    put(1, '!');
    file_.write(line_ + '\n');
  }

 private:
  void flush_live() { put(std::exchange(live_, 0), 'o'); }

  void put(std::int64_t count, char tag) {
    constexpr std::size_t line_length = 70;
    if (count == 0) return;
    const fmt::format_int digits(count);
    const std::size_t digit_count = count == 1 ? 0 : digits.size();
    if (line_.size() + digit_count >= line_length) {
      line_ += '\n';
      file_.write(line_);
      line_.clear();
    }
    line_.append(digits.data(), digit_count);
    line_ += tag;
  }

  OutputFile& file_;
  std::string line_;
  Point end_;              // just past the last live cell
  std::int64_t live_ = 0;  // not written yet, because the next word may continue them
};

}  // namespace

void write_rle(const LifeProblem& problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const Region extent = live_extent(run, context);
  OutputFile file(path);
  file.write(
      fmt::format("#CXRLE Pos={},{} Gen={}\n", problem.corner.x + extent.x, problem.corner.y + extent.y, run.step()));
  if (problem.pattern) {
    for (const std::string& comment : problem.pattern->comments) file.write(comment + '\n');
  }
  file.write(fmt::format("x = {}, y = {}, rule = {}\n", extent.width, extent.height, rule_and_board(problem)));

  RleEncoder encoder(file);
  for_each_word(run, extent, context, [&](std::int64_t x, std::int64_t y, std::uint64_t word) {
    while (word != 0) {
      const int begin = lowest_bit(word);
      const int length = lowest_bit(~(word >> begin));
      encoder.add_live({x + begin - extent.x, y - extent.y}, length);
      word &= ~low_bits(begin + length);
    }
  });
  encoder.finish();
  file.commit();
}

}  // namespace warpscope::life
