#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string_view>

namespace warpscope {

// Shows `count` each line of a text file, gzipped or not, many times faster than a parser would come to it. So a file
// that is past a limit can be refused before any of it is kept.
//
// It may stop early, and leaves all faults to the parser: a pipe, damaged gzip data, or a line over 1 MiB ends it.
void skim_lines(const std::filesystem::path& path, const std::stop_token& stop,
                const std::function<void(std::string_view)>& count);

}  // namespace warpscope
