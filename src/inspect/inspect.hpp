#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "inspect/program.hpp"
#include "inspect/report.hpp"

// Builds a user's program with our CUDA runtime, runs it, and reports on it.
//
//   const Report report = inspect_program({.sources = {"add.cu"}}, {.arguments = {"1000"}});
//   for (const Finding& finding : report.findings) show(finding.text, finding.places);
//
// Both functions throw BadInput if a source cannot be read, MachineError if there is no nvcc, and Cancelled. Whatever
// else goes wrong with the program is in its report.
namespace warpscope::inspect {

Report inspect_program(const Program& program, const Options& options, const Observer& observer = {},
                       const std::stop_token& stop = {});

// Inspects the harness with each submission, in order. Builds share the cores, but only one program runs at a time.
void inspect_each(const Program& harness, const std::vector<std::string>& submissions, const Options& options,
                  const std::function<void(const std::string& submission, const Report&)>& on_report,
                  const Observer& observer = {}, const std::stop_token& stop = {});

}  // namespace warpscope::inspect
