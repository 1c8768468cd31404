#include "program/record.hpp"

#include <fmt/format.h>

#include "inspect/inspect.hpp"
#include "inspect/names.hpp"
#include "program/infer_layouts.hpp"
#include "program/thrust_calls.hpp"

namespace warpscope::program {
namespace {

void name_arrays(Recording& recording) {
  std::map<std::string, int> uses;
  for (const simulator::ArrayReport& reported : recording.report.capture.arrays) {
    Array& array = recording.arrays.emplace_back(reported);
    array.bytes = std::max<std::int64_t>(array.bytes, 0);
    array.place = recording.report.capture.host_lines[array.call];
    array.name =
        array.symbol.empty() ? inspect::array_allocated_by(array.place.source) : ptx::readable_name(array.symbol);
    if (array.name.empty())
      array.name = array.place.known() ? fmt::format("array of line {}", array.place.line) : "an array";
    if (const int use = ++uses[array.name]; use > 1) array.name += fmt::format(" ({})", use);
  }
}

void list_calls(Recording& recording) {
  const auto is_valid = [](std::int64_t number, const auto& list) { return number >= 0 && number < std::ssize(list); };
  for (const simulator::CallReport& reported : recording.report.capture.calls) {
    Call& call = recording.calls.emplace_back(reported, recording.report.capture.host_lines[reported.call]);
    if (!is_valid(call.to, recording.arrays)) call.to = simulator::no_array;
    if (!is_valid(call.from, recording.arrays)) call.from = simulator::no_array;
    if (!is_valid(call.launch, recording.report.launches)) call.launch = -1;
  }
  recording.report.capture.calls.clear();
  add_idle_calls(recording);
}

void keep_texts(Recording& recording) {
  recording.texts = recording.request.program.texts;
  for (const auto& [path, name] : recording.report.capture.file_names) {
    if (!name.empty() && !recording.texts.contains(name)) recording.texts[name] = user_code::contents_of(name);
  }
}

}  // namespace

std::shared_ptr<const Recording> record(const Request& request, const Monitor& monitor,
                                        const std::function<void(std::string_view)>& on_output) {
  const auto recording = std::make_shared<Recording>(request);
  const auto tell = [&](const std::string& activity, std::optional<double> share) {
    monitor.on_progress(activity.empty() ? "running" : activity, share);
  };
  recording->report =
      inspect::inspect_program(request.program, recording->request.options,
                               {.on_progress = tell, .on_output = on_output, .on_errors = on_output}, monitor.stop);
  keep_texts(*recording);
  name_arrays(*recording);
  list_calls(*recording);
  infer_layouts(*recording, monitor.stop);
  return recording;
}

}  // namespace warpscope::program
