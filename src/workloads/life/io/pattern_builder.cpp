#include "workloads/life/io/pattern_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "workloads/life/rules/rule_text.hpp"
#include "workloads/life/rules/table.hpp"

namespace warpscope::life {
namespace {

constexpr std::size_t most_comment_bytes = 16 << 20;
constexpr std::size_t most_comment_lines = 1'000'000;
constexpr std::size_t items_between_memory_checks = 1 << 18;

}  // namespace

PatternBuilder::PatternBuilder(const PatternText& text) : text_(text) { pattern.source = text.name(); }

void PatternBuilder::add(Point start, std::int64_t length, int state) {
  note_state(state);
  include({start.x, start.y, length, 1});
  RunList& runs = pattern.runs;
  in_order_ = in_order_ && (runs.empty() || start.y >= runs.back().y);
  const std::size_t before = runs.size();
  runs.add({static_cast<int>(start.x), static_cast<int>(start.y), static_cast<int>(length), state});
  if (runs.size() > before) require_memory(runs.size(), sizeof(CellRun));
}

void PatternBuilder::add_rows(RunList&& runs, const Region& box) {
  if (runs.empty()) return;
  include(box);
  const std::size_t before = pattern.runs.size();
  pattern.runs.append(std::move(runs));
  if (pattern.runs.size() / (4 * items_between_memory_checks) > before / (4 * items_between_memory_checks))
    require_free(16 * items_between_memory_checks * sizeof(CellRun));
}

void PatternBuilder::include(const Region& box) {
  if (pattern.runs.empty()) first_ = end_ = {box.x, box.y};
  first_ = {std::min(first_.x, box.x), std::min(first_.y, box.y)};
  end_ = {std::max(end_.x, box.right()), std::max(end_.y, box.bottom())};
  require_within_limit(std::max({end_.x, end_.y, end_.x - first_.x, end_.y - first_.y}));
}

void PatternBuilder::add_at(Point start, std::int64_t length, int state) {
  if (!anchor_) anchor_ = start;
  add({start.x - anchor_->x, start.y - anchor_->y}, length, state);
}

void PatternBuilder::set_rule(std::string_view rule) {
  pattern.rule = trim(rule);
  pattern.rule_source = text_.place();
}

void PatternBuilder::add_rule_line(std::string_view line) {
  if (pattern.rule_table.size() > RuleTable::longest_text) throw text_.error("the rule passes the limit of 16 MiB");
  pattern.rule_table.append(line) += '\n';
}

void PatternBuilder::add_comment(char kind, std::string_view comment) {
  if (comment.starts_with(' ')) comment.remove_prefix(1);
  add_comment_line(std::string(trim(fmt::format("#{} {}", kind, comment))));
}

void PatternBuilder::add_comment_line(std::string line) {
  comment_bytes_ += line.size();
  if (comment_bytes_ > most_comment_bytes) throw text_.error("the comments pass the limit of 16 MiB");
  if (pattern.comments.size() == most_comment_lines)
    throw text_.error("the comments pass the limit of a million lines");
  pattern.comments.push_back(std::move(line));
}

void PatternBuilder::require_within_limit(std::int64_t side) const {
  if (side <= longest_side) return;
  throw text_.error(fmt::format("the pattern passes the limit of {} cells a side", format_count(longest_side)));
}

void PatternBuilder::note_state(int state) {
  if (state <= pattern.highest_state) return;
  pattern.highest_state = state;
  pattern.state_source = text_.place();
}

void PatternBuilder::require_memory(std::size_t items, std::size_t item_bytes) const {
  if (items > 0 && items % items_between_memory_checks == 0) require_free(4 * items_between_memory_checks * item_bytes);
}

void PatternBuilder::require_free(std::size_t bytes) const {
  if (free_host_bytes() < static_cast<double>(bytes))
    throw MachineError(text_.place() + ": the pattern does not fit in the free memory");
}

Pattern PatternBuilder::finish() && {
  if (!in_order_) {
    require_free(pattern.runs.size() * sizeof(CellRun));
    std::vector<CellRun> sorted = std::exchange(pattern.runs, {}).unpacked();
    std::ranges::sort(sorted, {}, &CellRun::y);
    for (const CellRun& run : sorted) pattern.runs.push_back(run);
  }
  if (!pattern.runs.empty()) pattern.extent = {first_.x, first_.y, end_.x - first_.x, end_.y - first_.y};
  if (anchor_) {
    pattern.runs.shift(static_cast<int>(-first_.x), static_cast<int>(-first_.y));
    pattern.position = Point{anchor_->x + first_.x, anchor_->y + first_.y};
    pattern.extent.x = pattern.extent.y = 0;
  }
  return std::move(pattern);
}

}  // namespace warpscope::life
