#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string_view>

namespace warpscope {

// Calls `on_line` with each line of a text file, gzipped or not. This is many times faster than parsing, so a reader
// can count a file's records first, and refuse a file that is over a limit before it stores any of them.
//
// It reports no errors, which are left to the parser. It skips a pipe, and stops early at damaged gzip data or at a
// line over 1 MiB.
void skim_lines(const std::filesystem::path& path, const std::stop_token& stop,
                const std::function<void(std::string_view)>& on_line);

}  // namespace warpscope
