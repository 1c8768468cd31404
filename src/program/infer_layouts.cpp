#include "program/infer_layouts.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstring>
#include <ranges>
#include <regex>
#include <set>

#include "core/text.hpp"
#include "program/launch_replay.hpp"
#include "user_code/compile/log.hpp"

namespace warpscope::program {
namespace {

// What the launches show of one array.
struct Evidence {
  std::optional<ElementType> parameter_type;
  int access_bytes = 0;                 // the smallest
  std::vector<std::int64_t> row_bytes;  // steps from one row of a two-dimensional launch to the next
  std::vector<std::int64_t> integers;   // among the arguments of the first launch that touches it
  int contents = -1;                    // after that launch
};

// "float const*" and "int", from the mangled name of fill(float const*, int).
std::vector<std::string> parameter_types(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char letter : std::string_view(name ? name.get() : "")) {
    depth += static_cast<int>(letter == '(' || letter == '<') - static_cast<int>(letter == ')' || letter == '>');
    if (letter == '(' && depth == 1) {
      types.assign(1, "");
    } else if (letter == ',' && depth == 1) {
      types.emplace_back();
    } else if (depth > 0) {
      types.back() += letter;
    }
  }
  return types;
}

// The commonest step from the start of one stretch of touched bytes to the start of the next. 0 if there is one
// stretch.
std::int64_t commonest_step(const std::map<std::int64_t, int>& touched) {
  std::map<std::int64_t, int> steps;
  std::int64_t start = -1;
  std::int64_t end = -1;
  for (const auto& [offset, bytes] : touched) {
    if (offset > end && start >= 0) ++steps[offset - start];
    if (offset > end) start = offset;
    end = std::max(end, offset + bytes);
  }
  return steps.empty() ? 0 : std::ranges::max_element(steps, {}, [](const auto& step) { return step.second; })->first;
}

class LaunchStudy {
 public:
  LaunchStudy(const Recording& recording, const simulator::LaunchCapture& capture, std::vector<Evidence>& evidence)
      : recording_(recording), capture_(capture), evidence_(evidence), replay_(recording, capture.launch, 1) {
    for (const simulator::ArrayState& state : capture.before)
      by_address_[recording.arrays[state.array].address] = state.array;
  }

  void read_arguments() {
    const std::vector<std::string> types = parameter_types(capture_.symbol);
    const std::vector<simulator::KernelFacts::Parameter>& parameters = replay_.facts().parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const auto [offset, bytes] = parameters[index];
      if ((bytes != 4 && bytes != 8) || offset + bytes > std::ssize(capture_.arguments)) continue;
      std::uint64_t value = 0;
      std::memcpy(&value, &capture_.arguments[offset], bytes);
      if (value > 1 && value < 1U << 24) integers_.push_back(static_cast<std::int64_t>(value));
      const Array* const array = array_at(value);
      if (array == nullptr || types.size() != parameters.size() || std::ranges::count(types[index], '*') != 1) continue;
      std::optional<ElementType>& known = evidence_[array->number].parameter_type;
      if (!known) known = type_spelled(types[index].substr(0, types[index].find('*')));
    }
  }

  // A block from the middle has no edges to confuse it. The one below it shows the rows, if a block has only one.
  void follow_blocks(const std::stop_token& stop) {
    constexpr double seconds_a_block = 0.05;
    simulator::Launch& launch = replay_.launch;
    std::map<int, std::map<std::int64_t, int>> touched;
    launch.on_access = [&](const simulator::LaneAccess& access) {
      if (const Array* array = array_at(access.address))
        touched[array->number][static_cast<std::int64_t>(access.address - array->address)] = access.bytes;
    };
    const std::int64_t middle = std::int64_t{(launch.grid.y - 1) / 2} * launch.grid.x + (launch.grid.x - 1) / 2;
    for (const std::int64_t block : {middle, middle + launch.grid.x}) {
      launch.only_blocks = {block, 1};
      if (block < launch.grid.count()) replay_.run(seconds_a_block, stop);
    }
    for (const auto& [array, accesses] : touched) {
      Evidence& evidence = evidence_[array];
      if (launch.grid.y > 1 || launch.block.y > 1) evidence.row_bytes.push_back(commonest_step(accesses));
      const simulator::ArrayState* const after = recording_.state_of(capture_.launch, array, true);
      if (evidence.access_bytes != 0 || after == nullptr) continue;
      evidence.access_bytes = std::ranges::min(accesses | std::views::values);
      evidence.integers = integers_;
      evidence.contents = after->contents;
    }
  }

 private:
  [[nodiscard]] const Array* array_at(simulator::Address address) const {
    const auto above = by_address_.upper_bound(address);
    if (above == by_address_.begin()) return nullptr;
    const Array& array = recording_.arrays[std::prev(above)->second];
    return std::cmp_less(address - array.address, array.bytes) ? &array : nullptr;
  }

  const Recording& recording_;
  const simulator::LaunchCapture& capture_;
  std::vector<Evidence>& evidence_;
  LaunchReplay replay_;
  std::map<simulator::Address, int> by_address_;
  std::vector<std::int64_t> integers_;
};

// Looks for the declaration nearest above the allocation, and then for a sizeof in the allocation.
std::optional<ElementType> declared_type(const Recording& recording, const Array& array) {
  static const std::regex last_name(R"((\w+)(\[\w*\])*( \(\d+\))?$)");
  static const std::regex size_of(R"(sizeof\s*\(([\w\s:]+)\))");
  constexpr std::size_t longest_line = 400;  // std::regex takes stack for each character
  std::smatch match;
  const std::string name = std::regex_search(array.name, match, last_name) ? match.str(1) : "";
  const std::regex declaration(fmt::format(
      R"(((?:(?:unsigned|long)\s+)*[\w:]+)\s*(?:>\s*{0}\b|(?:\*\s*\w+\s*(?:=[^,;]*)?,\s*)*\*\s*{0}\b|\s{0}\s*\[))",
      name));
  for (const auto& [file, text] : recording.texts) {
    if (array.place.known() && file != array.place.file) continue;
    std::vector<std::string_view> lines = user_code::lines_of(text);
    if (array.place.known()) lines.resize(std::min<std::size_t>(lines.size(), array.place.line));
    for (const std::string_view each : lines | std::views::reverse) {
      const std::string line(each.substr(0, longest_line));
      if (line.find(name) == std::string::npos || !std::regex_search(line, match, declaration)) continue;
      if (const std::optional<ElementType> type = type_spelled(match.str(1))) return type;
    }
  }
  return std::regex_search(array.place.source, match, size_of) ? type_spelled(match.str(1)) : std::nullopt;
}

// Whole numbers that are read as real ones are mostly tiny, or NaN.
template <class Real>
bool looks_real(const Recording& recording, const Array& array, int contents) {
  std::vector<Real> values(std::min<std::size_t>(array.bytes / sizeof(Real), 1 << 16));
  recording.read(contents, 0, std::as_writable_bytes(std::span(values)));
  std::erase(values, Real{0});
  const auto is_likely = [](Real value) { return std::abs(value) > Real{1e-20F} && std::abs(value) < Real{1e20F}; };
  return 10 * std::ranges::count_if(values, is_likely) >= 9 * std::ssize(values);
}

ElementType type_of(const Recording& recording, const Array& array, const Evidence& evidence, bool reads_source) {
  using enum ElementType::Kind;
  std::optional<ElementType> type = evidence.parameter_type;
  if (!type && reads_source) type = declared_type(recording, array);
  if (type && type->bytes <= array.bytes) return *type;
  if (evidence.access_bytes == 1 || array.bytes % 2 != 0) return ElementType::u8();
  if (evidence.access_bytes == 2 || array.bytes % 4 != 0) return {integer, 2};
  if (evidence.contents < 0 || looks_real<float>(recording, array, evidence.contents)) return ElementType::f32();
  if (evidence.access_bytes != 8) return ElementType::i32();
  return {looks_real<double>(recording, array, evidence.contents) ? real : integer, 8};
}

ArrayLayout layout_of(const Array& array, ElementType type, const Evidence& evidence) {
  if (array.pitch >= type.bytes) return pitched_layout(type, array.bytes, array.pitch, array.row_bytes);
  for (const std::int64_t row : evidence.row_bytes) {
    if (row > type.bytes && row % type.bytes == 0 && array.bytes % row == 0)
      return layout_in_rows(type, array.bytes, row / type.bytes);
  }
  const std::vector<std::int64_t>& sides = evidence.integers;
  for (auto side = sides.begin(); side != sides.end(); ++side) {
    if (std::any_of(side + 1, sides.end(),
                    [&](std::int64_t other) { return *side * other * type.bytes == array.bytes; }))
      return layout_in_rows(type, array.bytes, *side);
  }
  return flat_layout(type, array.bytes);
}

}  // namespace

void infer_layouts(Recording& recording, const std::stop_token& stop) {
  // These keep the wait short for a program with very many launches or arrays.
  constexpr std::size_t most_studies = 16;
  constexpr int most_declarations = 200;
  std::vector<Evidence> evidence(recording.arrays.size());
  std::set<std::pair<std::string, int>> studied;
  for (const auto& [number, capture] : recording.report.capture.launches) {
    if (studied.size() == most_studies) break;
    if (recording.capture_of(number) == nullptr || !studied.emplace(capture.symbol, recording.result_of(number)).second)
      continue;
    LaunchStudy study(recording, capture, evidence);
    study.read_arguments();
    study.follow_blocks(stop);
  }

  std::map<std::int64_t, std::int64_t> widths_by_count;
  for (Array& array : recording.arrays) {
    const Evidence& own = evidence[array.number];
    array.layout = layout_of(array, type_of(recording, array, own, array.number < most_declarations), own);
    if (!array.layout.is_flat) widths_by_count.emplace(array.layout.used_count(), array.layout.width);
  }
  for (Array& array : recording.arrays) {
    if (const auto like = widths_by_count.find(array.layout.count);
        array.layout.is_flat && like != widths_by_count.end())
      array.layout = layout_in_rows(array.layout.type, array.bytes, like->second);
  }
}

}  // namespace warpscope::program
