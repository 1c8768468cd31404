#include "workloads/life/prepare.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/model/open_fields.hpp"
#include "workloads/life/io/library.hpp"
#include "workloads/life/io/readers.hpp"
#include "workloads/life/model/footprint.hpp"
#include "workloads/life/parameters.hpp"

namespace warpscope::life {
namespace {

// The margin, in cells, round a pattern that names no board but is given edges or a soup.
constexpr std::int64_t open_ended_margin = 512;
// On a growing board, an item of work is a fixed share of a generation, and a generation has this many. They are fine
// enough for a slice to be only a few rows of a large board.
constexpr double shares_a_generation = 1 << 16;
// Under Larger than Life a slice may be a single cell, which can have a million neighbours.
constexpr double shares_a_generation_with_range = 1LL << 32;

const char* edge_name(Edge edge) { return edge == Edge::torus ? "torus" : "dead"; }

bool asks_to_grow(const Values& given) { return given.has("edge") && given.text("edge") == "grow"; }

// Parses the pattern's rule text, and adds the rule's file and line to any error.
template <class Parser>
auto parse_pattern_rule(const Pattern& pattern, Parser parser) {
  try {
    return parser(pattern.rule);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", pattern.rule_source, error.what()));
  }
}

Rule choose_rule(const Values& given, const Pattern* pattern) {
  if (given.has("rule")) return parse_rule(given.text("rule"));
  return pattern != nullptr && !pattern->rule.empty() ? parse_pattern_rule(*pattern, parse_rule) : conway;
}

// Checks for cells in states that the chosen rule lacks. If the rule in the pattern's file has those states, the cells
// are left out with a warning. Otherwise, it throws BadInput.
void check_states(LifeProblem& problem) {
  const Pattern& pattern = *problem.pattern;
  const int states = states_of(problem.rule);
  if (pattern.highest_state < states) return;
  if (pattern.rule.empty() || pattern.highest_state >= states_of(parse_pattern_rule(pattern, parse_rule))) {
    throw BadInput(fmt::format("{}: state {} ({}) in a rule with {} states; give the rule that it was made for",
                               pattern.state_source, pattern.highest_state, state_letters(pattern.highest_state),
                               states));
  }
  problem.warnings.push_back(
      fmt::format("the rule has {} states, so the pattern's cells in higher ones are empty", states));
}

// Makes each side at least twice the range, because on a narrower torus a neighbourhood would wrap round onto itself.
// Golly widens such a board silently, whatever its edge. A size that the user gave is refused instead.
void widen_for_range(Board& board, const Rule& rule, bool size_given) {
  if (!std::holds_alternative<RangeRule>(rule)) return;
  const std::int64_t least = std::int64_t{2} * range_of(rule);
  if (size_given && std::min(board.size.width, board.size.height) < least) {
    throw BadInput(
        fmt::format("a rule of range {} needs sides of at least {} cells; give a larger size", least / 2, least));
  }
  board.size = {std::max(board.size.width, least), std::max(board.size.height, least)};
}

// The board that the values, the rule or the pattern name, if any does.
std::optional<Board> named_board(const Values& given, const Values& settings, const Pattern* pattern) {
  const std::optional<Board> in_rule = given.has("rule") ? parse_board(given.text("rule")) : std::nullopt;
  std::optional<Board> board = in_rule;
  const bool replaced = given.has("size") && given.has("edge");
  if (!board && !replaced && pattern != nullptr) board = parse_pattern_rule(*pattern, parse_board);
  if (!board && pattern != nullptr && !given.has("size")) return std::nullopt;

  if (!board) board = Board{settings.size("size")};
  if (given.has("size")) board->size = given.size("size");
  if (given.has("edge")) board->edge = given.text("edge") == "torus" ? Edge::torus : Edge::dead;
  if (in_rule && asks_to_grow(given))
    throw BadInput(fmt::format("the rule names the board {}, but the edge is grow; name it once", to_text(*in_rule)));
  if (in_rule && board != in_rule) {
    throw BadInput(fmt::format("the rule names the board {}, but the size and edge make it {}; name it once",
                               to_text(*in_rule), to_text(*board)));
  }
  return board;
}

// Golly's placement on a bounded board.
Point place(const Pattern& pattern, Size board) {
  if (pattern.position) return {pattern.position->x + board.width / 2, pattern.position->y + board.height / 2};
  const Size declared = pattern.declared_size;
  const bool centred =
      declared.width > 0 && declared.height > 0 && declared.width <= board.width && declared.height <= board.height;
  return centred ? Point{board.width / 2 - declared.width / 2, board.height / 2 - declared.height / 2} : Point{};
}

// Reads a setting of the form X,Y, whose parts must be within `limit` of 0.
std::optional<Point> given_point(const Values& given, const char* name, std::int64_t limit) {
  if (!given.has(name) || given.text(name).empty()) return std::nullopt;
  const std::string_view text = given.text(name);
  const std::size_t comma = std::min(text.find(','), text.size());
  const auto x = parse_integer(text.substr(0, comma));
  const auto y = parse_integer(text.substr(std::min(comma + 1, text.size())));
  const auto near = [limit](std::int64_t part) { return part > -limit && part < limit; };
  if (!x || !y || !near(*x) || !near(*y))
    throw BadInput(fmt::format("{} cannot be {}: give X,Y, such as 10,20", name, quote(text)));
  return Point{*x, *y};
}

void require_fit(const Pattern& pattern, Point origin, Size board) {
  const Region extent = pattern.extent;
  const Region placed{origin.x + extent.x, origin.y + extent.y, extent.width, extent.height};
  if (extent.empty() || intersect(placed, {0, 0, board.width, board.height}) == placed) return;
  const bool too_large = extent.width > board.width || extent.height > board.height;
  throw BadInput(fmt::format("{}: the pattern ({}x{}) does not fit the board ({}x{}){}; give a larger size",
                             pattern.source, extent.width, extent.height, board.width, board.height,
                             too_large ? "" : fmt::format(" from column {}, row {}", placed.x, placed.y)));
}

// For a pattern that names no board, makes one with a margin on every side. A growing board gets the same coordinates,
// so that a change of edge leaves the cells where they are.
void surround_pattern(LifeProblem& problem, const Values& given) {
  const Pattern& pattern = *problem.pattern;
  const Size size{pattern.extent.width + 2 * open_ended_margin, pattern.extent.height + 2 * open_ended_margin};
  problem.unbounded = given.has("edge") ? asks_to_grow(given) : problem.soup.threshold == 0;
  if (!problem.unbounded && std::max(size.width, size.height) > longest_side) {
    throw BadInput(fmt::format("{}: it names no board, and room for it to spread passes {} cells a side; give a size",
                               pattern.source, format_count(longest_side)));
  }
  problem.board = {size, given.has("edge") && given.text("edge") == "torus" ? Edge::torus : Edge::dead};
  problem.pattern_origin = {open_ended_margin - pattern.extent.x, open_ended_margin - pattern.extent.y};
}

// Settles the board, and the pattern's place on it.
void lay_out(LifeProblem& problem, const Values& given) {
  Values& settings = problem.settings;
  const Pattern* pattern = problem.pattern.get();
  const std::optional<Point> placed = given_point(given, "place", std::int64_t{1} << 40);
  if (!placed) settings.erase("place");
  if (const std::optional<Board> board = named_board(given, settings, pattern)) {
    problem.board = *board;
    problem.unbounded = asks_to_grow(given);
    if (!problem.unbounded) widen_for_range(problem.board, problem.rule, given.has("size"));
    if (pattern != nullptr) problem.pattern_origin = placed.value_or(place(*pattern, problem.board.size));
    if (pattern != nullptr && !problem.unbounded) require_fit(*pattern, problem.pattern_origin, problem.board.size);
  } else {
    if (placed) throw BadInput("place needs a board; give a size too");
    surround_pattern(problem, given);
    if (problem.unbounded) {
      const Point position = pattern->position.value_or(Point{});
      problem.corner = {position.x - problem.pattern_origin.x, position.y - problem.pattern_origin.y};
      settings.erase("size");
      return;
    }
    settings.set("place", fmt::format("{},{}", problem.pattern_origin.x, problem.pattern_origin.y));
  }
  problem.corner = {-(problem.board.size.width / 2), -(problem.board.size.height / 2)};
  settings.set("size", problem.board.size);
}

void survey_start(LifeProblem& problem) {
  const Size size = problem.board.size;
  if (problem.soup.threshold != 0) problem.start = {0, 0, size.width, size.height};
  problem.start_tiles = count_tiles(problem.start);
  if (problem.pattern) {
    problem.start = box_round(problem.start, shifted(problem.pattern->extent, problem.pattern_origin));
    problem.start_tiles += count_tiles(*problem.pattern, problem.pattern_origin);
  }
  if (problem.start.empty()) problem.start = {size.width / 2, size.height / 2, 1, 1};
}

void allow_growth(LifeProblem& problem) {
  if (const auto* larger = std::get_if<RangeRule>(&problem.rule); larger != nullptr && larger->birth.least == 0)
    throw BadInput(
        "a Larger than Life rule with B0 fills the plane at once, so its board cannot grow; give a size, and torus or "
        "dead edges");
  problem.settings.set("edge", "grow");
  problem.items_per_step = range_of(problem.rule) > 1 ? shares_a_generation_with_range : shares_a_generation;
  if (problem.soup.threshold == 0) problem.idle_settings = {"size", "place", "seed"};
}

void set_first_generation_and_corner(LifeProblem& problem, const Values& given) {
  problem.first_step = problem.pattern ? problem.pattern->generation : 0;
  if (given.has("generation")) problem.first_step = given.integer("generation");
  const std::optional<Point> corner = given_point(given, "corner", 2 * furthest);
  if (corner && problem.unbounded) problem.corner = *corner;
  for (const char* name : {"generation", "corner"}) {
    if (!given.has(name)) problem.settings.erase(name);
    problem.idle_settings.emplace_back(name);
  }
}

}  // namespace

std::shared_ptr<const Pattern> load_pattern(const Values& values, std::stop_token stop) {
  if (!values.has("pattern") || values.text("pattern").empty()) return nullptr;
  const std::string& name = values.text("pattern");
  std::error_code unreadable;
  const bool is_file = std::filesystem::exists(name, unreadable);
  const auto read = [](TextReader reader, std::string file = {}) {
    Pattern pattern = read_pattern(reader);
    pattern.file = std::move(file);
    return std::make_shared<const Pattern>(std::move(pattern));
  };
  if (const auto text = library_text(name)) return read({name, *text});
  if (!is_file && name.starts_with(library_prefix)) throw not_in_library(name);
  if (!is_file && is_apgcode(name)) return read(TextReader(name, name));
  return read(TextReader(name, std::move(stop)), name);
}

std::shared_ptr<const LifeProblem> make_problem(const Values& values, std::shared_ptr<const Pattern> pattern) {
  auto problem = std::make_shared<LifeProblem>();
  Values& settings = problem->settings = values.with_defaults(parameters());
  if (pattern && !values.has("soup")) settings.set("soup", 0.0);
  problem->soup = make_soup(settings.real("soup"), settings.integer("seed"));
  problem->rule = choose_rule(values, pattern.get());
  problem->pattern = std::move(pattern);
  const Pattern* cells = problem->pattern.get();
  if (cells != nullptr) check_states(*problem);

  lay_out(*problem, values);
  survey_start(*problem);

  const Size size = problem->board.size;
  settings.set("rule", to_text(problem->rule));
  settings.set("edge", edge_name(problem->board.edge));
  problem->fields = {{"cells", states_of(problem->rule) == 2 ? ElementType::bit() : ElementType::u8()}};
  problem->items_per_step = static_cast<double>(size.width) * static_cast<double>(size.height);
  if (problem->unbounded) allow_growth(*problem);
  const std::int64_t mebibytes = settings.integer("memory");
  problem->memory_limit = mebibytes == 0 ? HUGE_VAL : std::ldexp(mebibytes, 20);
  if (!values.has("memory")) settings.erase("memory");
  // A pattern opens in one pane, unless it is from the library and on a board with edges: the presets use those to
  // compare implementations.
  problem->opens_alone = cells != nullptr && (problem->unbounded || !cells->source.starts_with(library_prefix));
  if (cells != nullptr && !cells->file.empty()) problem->input_files = {cells->file};
  set_first_generation_and_corner(*problem, values);
  if (values.has("steps")) {
    problem->last_step = problem->first_step + values.integer("steps");
    if (problem->last_step > furthest) {
      throw BadInput(fmt::format("the run would pass the limit of generation 2×10^18; give at most {} steps",
                                 format_count(furthest - problem->first_step)));
    }
  } else {
    settings.erase("steps");
  }
  return problem;
}

std::shared_ptr<const LifeProblem> adjust_problem(const LifeProblem& previous, const Values& values) {
  // A place was chosen for one size of board, so a change of size drops it.
  Values adjusted = values;
  if (values.has("size") && values.size("size") != previous.board.size) adjusted.erase("place");
  return make_problem(adjusted, previous.pattern);
}

}  // namespace warpscope::life
