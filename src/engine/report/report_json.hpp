#pragma once

#include <array>
#include <string>

#include "core/files/embedded.hpp"
#include "engine/report/report.hpp"

namespace warpscope {

// What a report calls the kinds of gpu::Span, in their order.
constexpr std::array span_kinds{"kernel", "to_device", "to_host", "on_device"};

std::string as_json(const Report& report);

// The rest is in report_reader.cpp.

// Whether a document is a report, and not a scene.
bool is_report(const Json& document);

// Throws BadInput, naming the file.
Report read_report(const Json& document, const std::string& file);

// A run of `bench --sweep` on a GPU server, which comes with the program.
Report shipped_report();

// The files of assets/reports/.
EmbeddedFiles embedded_reports();

}  // namespace warpscope
