#pragma once

#include <string>
#include <string_view>

namespace warpscope {

// Formats text as one CSV cell, in quotes if it needs them. Text that a spreadsheet would run as a formula gets an
// apostrophe in front.
std::string csv_text(std::string_view text);

// Removes the apostrophe that csv_text() added, from a cell that has been read back.
std::string_view without_apostrophe(std::string_view cell);

}  // namespace warpscope
