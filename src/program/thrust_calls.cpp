#include "program/thrust_calls.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "inspect/names.hpp"
#include "program/source/active_code.hpp"
#include "program/source/constants.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::program {
namespace {

constexpr std::string_view algorithms =
    " adjacent_difference all_of any_of copy copy_if copy_n count count_if equal exclusive_scan exclusive_scan_by_key "
    "fill fill_n find find_if for_each for_each_n gather generate inclusive_scan inclusive_scan_by_key inner_product "
    "is_sorted lower_bound max_element merge min_element minmax_element none_of partition reduce reduce_by_key remove "
    "remove_copy_if remove_if replace replace_if reverse scatter sequence sort sort_by_key stable_sort "
    "stable_sort_by_key tabulate transform transform_exclusive_scan transform_if transform_inclusive_scan "
    "transform_reduce unique unique_by_key upper_bound ";

struct AlgorithmCall {
  std::string name;
  // The lines of its whole statement, any of which the compiler may give it.
  int first_line = 0;
  int last_line = 0;
  int line = 0;
};

std::size_t end_of_arguments(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    depth += static_cast<int>(code[at] == '(') - static_cast<int>(code[at] == ')');
    if (depth == 0) return at;
  }
  return code.size();
}

std::vector<AlgorithmCall> algorithms_in(std::string_view code) {
  constexpr std::string_view prefix = "thrust::";
  std::vector<AlgorithmCall> calls;
  for (std::size_t at = code.find(prefix); at != std::string_view::npos; at = code.find(prefix, at + 1)) {
    const std::size_t open = code.find('(', at);
    const std::string_view name = trim(code.substr(at, open - at));
    const bool is_in_macro = trim(code.substr(code.rfind('\n', at) + 1)).starts_with('#');
    if (open == std::string_view::npos || is_in_macro || !is_listed(algorithms, name.substr(prefix.size()))) continue;
    const std::size_t end = end_of_arguments(code, open);
    const std::string_view policy = trim(code.substr(open + 1));
    if (policy.starts_with("thrust::seq,") || policy.starts_with("thrust::host,")) continue;
    const std::size_t start = code.find_first_not_of(" \t\n", code.find_last_of(";{}", at) + 1);
    calls.push_back({std::string(name), user_code::line_at(code, start), user_code::line_at(code, end),
                     user_code::line_at(code, at)});
  }
  return calls;
}

}  // namespace

std::string title_of(const Recording& recording, const inspect::Launch& launch) {
  const auto line = recording.report.capture.host_lines.find(launch.call);
  if (inspect::is_library_kernel(launch.kernel) && line != recording.report.capture.host_lines.end()) {
    if (const std::vector<AlgorithmCall> calls = algorithms_in(line->second.source); calls.size() == 1)
      return calls.front().name;
  }
  return inspect::short_kernel_name(launch.kernel);
}

void add_idle_calls(Recording& recording) {
  // Of a run that was cut short, or whose list is, nothing can be said.
  using enum inspect::Verdict;
  const inspect::Verdict verdict = recording.report.verdict;
  if ((verdict != passed && verdict != findings && verdict != failed) || recording.report.signal != 0 ||
      recording.calls.size() >= simulator::most_captured_calls)
    return;

  const Request& request = recording.request;
  for (const auto& [file, text] : request.program.texts) {
    for (const AlgorithmCall& algorithm :
         algorithms_in(active_code(text, definitions_of(request.program, request.options)))) {
      const auto is_its_work = [&](const Call& call) {
        return call.place.file == file && call.place.line >= algorithm.first_line &&
               call.place.line <= algorithm.last_line && call.queues_work();
      };
      if (std::ranges::any_of(recording.calls, is_its_work)) continue;
      const auto later = std::ranges::find_if(recording.calls, [&](const Call& call) {
        return call.place.file == file && call.place.line > algorithm.last_line;
      });
      recording.calls.insert(later, {{.name = algorithm.name}, {file, algorithm.line}, true});
    }
  }
}

}  // namespace warpscope::program
