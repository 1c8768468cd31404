#pragma once

#include <string_view>

#include "workloads/life/io/pattern_text.hpp"
#include "workloads/life/model/pattern.hpp"

// The readers of the pattern formats. They throw BadInput with the file and line.
namespace warpscope::life {

// Tells the format from the text, never from the file's name.
Pattern read_pattern(TextReader& reader);

Pattern read_rle(PatternText& text);
Pattern read_plaintext(PatternText& text);
Pattern read_lif(PatternText& text);  // Life 1.05 and 1.06
Pattern read_macrocell(PatternText& text);
Pattern read_mcell(PatternText& text);
Pattern read_apgcode(PatternText& text);

// Whether the text begins like an apgcode, with a prefix such as "xq4_".
bool is_apgcode(std::string_view text);

}  // namespace warpscope::life
