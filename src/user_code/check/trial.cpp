#include "user_code/check/trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

namespace warpscope::user_code {
namespace {

// The bytes that fill the memory which a kernel should not read. Read as floats, 0xa5, 0x42, 0 and 0x3f give -3e-16,
// 48.6, 0 and 0.75. Runs 0 and 1 use the first filling, runs 2 and 3 the second, and runs 4 and 5 the third.
struct Filling {
  std::byte outputs;
  std::byte around_inputs;
};
constexpr std::array fillings{Filling{usual_poison, std::byte{0}}, Filling{std::byte{0x42}, std::byte{0}},
                              Filling{usual_poison, std::byte{0x3f}}};
constexpr std::size_t runs = 2 * fillings.size();

using Bytes = std::vector<std::byte>;
using Outputs = std::vector<Bytes>;  // what a run left in each array, without the guards. An input's is empty

// The contents of an array and its two guards at the start of a run.
Bytes initial_bytes_of(const Array& array, const Filling& filling, std::int64_t guard_bytes) {
  Bytes bytes(array.bytes() + 2 * guard_bytes, array.output ? filling.outputs : filling.around_inputs);
  for (std::int64_t row = 0; !array.output && row < array.shape.rows(); ++row)
    std::copy_n(array.data + row * array.pitch(), array.row_bytes(), &bytes[guard_bytes + row * array.pitch()]);
  return bytes;
}

bool same_bytes(const std::byte* a, const std::byte* b, std::int64_t count) { return std::memcmp(a, b, count) == 0; }

// A kernel may write to the padding of an output's rows, as it may in memory from cudaMallocPitch.
void look_for_writes_out_of_bounds(const Array& array, const Bytes& before, const Bytes& after, Trial& trial) {
  const std::int64_t guard_bytes = (std::ssize(before) - array.bytes()) / 2;
  const std::int64_t end = guard_bytes + array.bytes();
  if (!array.output && !same_bytes(&before[guard_bytes], &after[guard_bytes], array.bytes()))
    trial.changed_input = array.name;
  if (trial.overrun || guard_bytes == 0) return;
  if (!same_bytes(&before[end], &after[end], guard_bytes)) {
    const auto last = std::mismatch(before.rbegin(), before.rend(), after.rbegin()).first;
    trial.overrun = {array.name, false, before.rend() - last - end};
  } else if (!same_bytes(before.data(), after.data(), guard_bytes)) {
    trial.overrun = {array.name, true, guard_bytes - (std::ranges::mismatch(before, after).in1 - before.begin())};
  }
}

// The right answer for one output, with functions that compare it with what a run produced (`found`).
class ExpectedOutput {
 public:
  ExpectedOutput(const Contract& contract, const Call& call, const Array& array)
      : contract_(contract), call_(call), array_(array) {}

  [[nodiscard]] std::int64_t offset(std::int64_t x, std::int64_t row) const {
    return row * array_.pitch() + x * array_.element_bytes();
  }

  [[nodiscard]] double number(const std::byte* element, std::int64_t part) const {
    if (array_.type == ElementType::u8()) return static_cast<int>(element[part]);
    if (array_.type == ElementType::i32()) return reinterpret_cast<const int*>(element)[part];
    return reinterpret_cast<const float*>(element)[part];
  }

  [[nodiscard]] bool close(const std::byte* a, const std::byte* b) const {
    for (int part = 0; part < array_.shape.parts; ++part) {
      const double first = number(a, part);
      const double second = number(b, part);
      if (first == second || (std::isnan(first) && std::isnan(second))) continue;
      const double error = std::abs(first - second);
      if (!std::isfinite(error) || error > array_.tolerance + array_.relative_tolerance * std::abs(second))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool right(const std::byte* found, std::int64_t x, std::int64_t row) const {
    const std::byte* element = found + offset(x, row);
    return close(element, array_.data + offset(x, row)) ||
           (contract_.also_right != nullptr &&
            contract_.also_right(call_, array_, row * array_.shape.width + x, number(element, 0)));
  }

  [[nodiscard]] bool row_is_right(const std::byte* found, std::int64_t row) const {
    if (same_bytes(found + offset(0, row), array_.data + offset(0, row), array_.row_bytes())) return true;
    for (std::int64_t x = 0; x < array_.shape.width; ++x) {
      if (!right(found, x, row)) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_transposed(const std::byte* found) const {
    const Shape& shape = array_.shape;
    if (shape.width != shape.height || shape.width == 1) return false;
    for (std::int64_t row = 0; row < shape.rows(); ++row) {
      const std::int64_t y = row % shape.height;
      for (std::int64_t x = 0; x < shape.width; ++x) {
        if (!close(found + offset(x, row), array_.data + offset(y, row - y + x))) return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::string text(const std::byte* element) const {
    std::vector<std::string> parts;
    parts.reserve(array_.shape.parts);
    for (int part = 0; part < array_.shape.parts; ++part)
      parts.push_back(fmt::format("{:.{}g}", number(element, part), array_.type == ElementType::f32() ? 7 : 10));
    return parts.size() == 1 ? parts.front() : fmt::format("({})", fmt::join(parts, ", "));
  }

 private:
  const Contract& contract_;
  const Call& call_;
  const Array& array_;
};

void add_to(ElementSet& elements, std::int64_t x, std::int64_t y) {
  const Region old = elements.count++ == 0 ? Region{x, y, 1, 1} : elements.box;
  const Point corner{std::min(old.x, x), std::min(old.y, y)};
  elements.box = {corner.x, corner.y, std::max(old.right(), x + 1) - corner.x,
                  std::max(old.bottom(), y + 1) - corner.y};
}

bool at_an_end(std::int64_t place, std::int64_t length) { return place % length == 0 || place % length == length - 1; }

// Compares one output of all six runs with the right answer, and records the findings in the trial.
class Inspection {
 public:
  Inspection(const ExpectedOutput& expected, const Array& array, const std::vector<Outputs>& results, std::size_t index,
             Trial& trial)
      : expected_(expected), array_(array), trial_(trial) {
    for (std::size_t run = 0; run < runs; ++run) found_.at(run) = results[run][index].data();
  }

  void carry_out() {
    const Shape& shape = array_.shape;
    trial_.wrong = trial_.unwritten = {array_.name, 0, shape.width * shape.rows()};
    trial_.on_edges_only = trial_.on_block_edges_only = trial_.zeros = true;
    for (std::int64_t row = 0; row < shape.rows(); ++row) {
      if (is_right_in_all(row)) continue;
      for (std::int64_t x = 0; x < shape.width; ++x) inspect(x, row);
    }
    trial_.transposed = trial_.first_wrong && expected_.is_transposed(found_[0]);
  }

 private:
  [[nodiscard]] bool is_right_in_all(std::int64_t row) const {
    const std::int64_t start = expected_.offset(0, row);
    const auto as_good = [&](const std::byte* found) {
      return same_bytes(found + start, found_[0] + start, array_.row_bytes()) || expected_.row_is_right(found, row);
    };
    return expected_.row_is_right(found_[0], row) && std::ranges::all_of(found_, as_good);
  }

  [[nodiscard]] bool holds(const std::byte* element, std::byte value) const {
    return std::all_of(element, element + array_.element_bytes(), [value](std::byte each) { return each == value; });
  }

  void inspect(std::int64_t x, std::int64_t row) {
    const std::int64_t at = expected_.offset(x, row);
    std::array<bool, runs> right{};
    for (std::size_t run = 0; run < runs; ++run) right[run] = expected_.right(found_[run], x, row);
    const auto first_bad = static_cast<std::size_t>(std::ranges::find(right, false) - right.begin());
    if (first_bad == runs) return;

    const auto differ = [&](std::size_t a, std::size_t b) {
      return !(right[a] && right[b]) && !expected_.close(found_[a] + at, found_[b] + at);
    };
    const bool unwritten = holds(found_[0] + at, fillings[0].outputs) && holds(found_[2] + at, fillings[1].outputs);
    trial_.varies = trial_.varies || differ(0, 1) || differ(2, 3) || differ(4, 5);
    trial_.reads_output = trial_.reads_output || (!unwritten && differ(0, 2));
    trial_.reads_outside = trial_.reads_outside || differ(0, 4);
    trial_.zeros = trial_.zeros && holds(found_[first_bad] + at, std::byte{0});
    note_place(x, row, unwritten);
    if (!trial_.first_wrong) trial_.first_wrong = describe(x, row, unwritten ? nullptr : found_[first_bad] + at);
  }

  void note_place(std::int64_t x, std::int64_t row, bool unwritten) {
    const Shape& shape = array_.shape;
    const std::int64_t y = row % shape.height;
    add_to(trial_.wrong, x, y);
    if (unwritten) add_to(trial_.unwritten, x, y);
    const bool on_edge = at_an_end(x, shape.width) || at_an_end(y, shape.height);
    const auto on_block_edge = [&](std::int64_t place, std::size_t axis) {
      return trial_.shape.block.at(axis) > 2 && at_an_end(place, trial_.shape.block.at(axis));
    };
    trial_.on_edges_only = trial_.on_edges_only && on_edge;
    trial_.on_block_edges_only = trial_.on_block_edges_only && (on_edge || on_block_edge(x, 0) || on_block_edge(y, 1));
  }

  [[nodiscard]] WrongElement describe(std::int64_t x, std::int64_t row, const std::byte* found) const {
    const Shape& shape = array_.shape;
    std::vector<std::int64_t> at{x, row % shape.height, row / shape.height};
    if (shape.depth == 1) at.resize(shape.height == 1 ? 1 : 2);
    return {array_.name, at, row * shape.width + x, found != nullptr ? expected_.text(found) : "unwritten",
            expected_.text(array_.data + expected_.offset(x, row))};
  }

  const ExpectedOutput& expected_;
  const Array& array_;
  Trial& trial_;
  std::array<const std::byte*, runs> found_{};
};

// A case's arrays in a launcher's memory, on which the kernel is run again and again.
class CaseRuns {
 public:
  CaseRuns(const Call& call, Launcher& launcher, Trial& trial) : call_(call), launcher_(launcher), trial_(trial) {
    for (const Array& array : call.arrays)
      words_.push_back(placed_.emplace_back(launcher, array.bytes(), std::nullopt).address());
    words_.insert(words_.end(), call.numbers.begin(), call.numbers.end());
  }

  void dry_run(const Filling& filling) {
    put_all(filling);
    launcher_.dry_run(words_);
  }

  Outputs run(const Filling& filling) {
    const std::vector<Bytes> before = put_all(filling);
    const Launched launched = launcher_.launch({&words_, 1}, {});
    trial_.launches = launched.launches;
    trial_.shape = launched.shape;
    trial_.simulated_instructions = launched.simulated_instructions;
    if (!std::exchange(has_run_, true)) trial_.printed = launcher_.take_printed();

    Outputs outputs(placed_.size());
    for (std::size_t index = 0; index < placed_.size(); ++index) {
      const Array& array = call_.arrays[index];
      Bytes after(before[index].size());
      launcher_.get(placed_[index].whole(), after);
      look_for_writes_out_of_bounds(array, before[index], after, trial_);
      if (array.output) outputs[index].assign(after.begin() + guard_bytes_, after.end() - guard_bytes_);
    }
    return outputs;
  }

  // Returns the first line that uses an output before writing it, or 0. Only the simulator can tell, and only in the
  // first run, while the outputs have never been filled.
  int find_read_of_output() {
    for (std::size_t index = 0; index < placed_.size(); ++index) {
      const Array& array = call_.arrays[index];
      if (!array.output) launcher_.put(placed_[index].whole(), initial_bytes_of(array, fillings[0], guard_bytes_));
    }
    launcher_.launch({&words_, 1}, {});
    for (const SimulatorFinding& finding : launcher_.take_findings()) {
      const auto is_new =
          std::ranges::none_of(trial_.simulator_findings, [&](const auto& old) { return old.is_like(finding); });
      if (is_new && finding.code == simulator::Code::uninitialised && !finding.lines.empty())
        return finding.lines.front();
    }
    return 0;
  }

 private:
  std::vector<Bytes> put_all(const Filling& filling) {
    std::vector<Bytes> contents;
    for (std::size_t index = 0; index < placed_.size(); ++index) {
      contents.push_back(initial_bytes_of(call_.arrays[index], filling, guard_bytes_));
      launcher_.put(placed_[index].whole(), contents.back());
    }
    return contents;
  }

  const Call& call_;
  Launcher& launcher_;
  Trial& trial_;
  std::int64_t guard_bytes_ = GuardedArray::guard_bytes(launcher_);
  std::vector<GuardedArray> placed_;
  Words words_;
  bool has_run_ = false;
};

// Returns the six runs' outputs.
std::vector<Outputs> run_on_card(const Call& call, Launcher& launcher, bool needs_dry_run, Trial& trial) {
  CaseRuns case_runs(call, launcher, trial);
  std::vector<Outputs> results;
  for (const Filling& filling : fillings) {
    // Each filling gets a dry run, since a faulty kernel may read the filling and use it as an index.
    if (needs_dry_run) case_runs.dry_run(filling);
    results.push_back(case_runs.run(filling));
    results.push_back(case_runs.run(filling));
  }
  return results;
}

bool are_right(const Contract& contract, const Call& solved, Outputs& outputs) {
  Call found = solved;
  for (std::size_t index = 0; index < outputs.size(); ++index) found.arrays[index].data = outputs[index].data();
  return outputs_are_right(contract, solved, found);
}

// The same for the simulator, or nothing if the outputs are right. A second run of a filling would only repeat the
// first, and the only bytes around an input that can be read are its padding.
std::vector<Outputs> run_in_simulator(const Contract& contract, const Call& call, Launcher& launcher, Trial& trial) {
  CaseRuns case_runs(call, launcher, trial);
  // The second poison goes first, since the usual one is too small a float to spoil a sum.
  Outputs second = case_runs.run(fillings[1]);
  std::optional<Outputs> third;
  if (std::ranges::any_of(call.arrays, [](const Array& array) { return array.shape.padding != 0; }))
    third = case_runs.run(fillings[2]);
  if (are_right(contract, call, second) && (!third || are_right(contract, call, *third))) return {};
  const Outputs first = case_runs.run(fillings[0]);
  return {first, first, second, second, third.value_or(first), third.value_or(first)};
}

}  // namespace

std::string WrongElement::place() const {
  return at.size() == 1 ? fmt::format("{}[{}]", array, at.front()) : fmt::format("{} ({})", array, fmt::join(at, ", "));
}

void solve(const Contract& contract, const Case& each) {
  Words words;
  for (const Array& array : each.call.arrays) words.push_back(reinterpret_cast<Address>(array.data));
  words.insert(words.end(), each.call.numbers.begin(), each.call.numbers.end());
  contract.solve(words);
}

Trial try_case(const Contract& contract, const Case& solved, Launcher& launcher, bool needs_dry_run) {
  const Call& call = solved.call;
  Trial trial{solved.name, solved.items, solved.variation};
  launcher.take_printed();
  try {
    const std::vector<Outputs> results = launcher.simulates() ? run_in_simulator(contract, call, launcher, trial)
                                                              : run_on_card(call, launcher, needs_dry_run, trial);
    trial.simulator_findings = launcher.take_findings();
    for (std::size_t index = 0; index < call.arrays.size() && !results.empty() && !trial.first_wrong; ++index) {
      const Array& array = call.arrays[index];
      if (array.output) Inspection(ExpectedOutput(contract, call, array), array, results, index, trial).carry_out();
    }
    if (trial.reads_output && launcher.simulates())
      trial.output_read_at = CaseRuns(call, launcher, trial).find_read_of_output();
  } catch (const Fault& fault) {
    trial.fault = fault;
    trial.shape = fault.shape;
    trial.printed += launcher.take_printed();
    std::ranges::move(launcher.take_findings(), std::back_inserter(trial.simulator_findings));
  }
  return trial;
}

bool outputs_are_right(const Contract& contract, const Call& solved, const Call& found) {
  for (std::size_t index = 0; index < solved.arrays.size(); ++index) {
    const Array& array = solved.arrays[index];
    const ExpectedOutput expected(contract, solved, array);
    for (std::int64_t row = 0; array.output && row < array.shape.rows(); ++row) {
      if (!expected.row_is_right(found.arrays[index].data, row)) return false;
    }
  }
  return true;
}

}  // namespace warpscope::user_code
