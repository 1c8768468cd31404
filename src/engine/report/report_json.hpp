#pragma once

#include <array>
#include <string>

#include "core/files/embedded.hpp"
#include "engine/report/report.hpp"

namespace warpscope {

// The names in a report for the values of gpu::Span::Kind, in the same order.
constexpr std::array span_kinds{"kernel", "to_device", "to_host", "on_device"};

std::string as_json(const Report& report);

// The rest is in report_reader.cpp.

// Whether a document is a report, and not a scene.
bool is_report(const Json& document);

// Throws BadInput, naming the file.
Report read_report(const Json& document, const std::string& file);

// The report that is built into the program: a run of `bench --sweep` on a GPU server.
Report shipped_report();

// The files of assets/reports/.
EmbeddedFiles embedded_reports();

}  // namespace warpscope
