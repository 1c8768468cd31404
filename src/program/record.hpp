#pragma once

#include <memory>

#include "program/monitor.hpp"
#include "program/recording.hpp"

namespace warpscope::program {

// Builds a program and runs it, as `inspect` does, and keeps what the window shows. `on_output` gets both its streams
// as they come. Throws what inspect_program() throws.
std::shared_ptr<const Recording> record(
    const Request& request, const Monitor& monitor = {},
    const std::function<void(std::string_view)>& on_output = [](auto) {});

}  // namespace warpscope::program
