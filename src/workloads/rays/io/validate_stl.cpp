#include <fmt/format.h>

#include <algorithm>

#include "core/files/skim.hpp"
#include "core/text.hpp"
#include "workloads/rays/io/validation.hpp"

namespace warpscope::rays {
namespace {

constexpr std::int64_t title_bytes = 80;
constexpr std::int64_t header_bytes = title_bytes + 4;
constexpr std::int64_t facet_bytes = 50;

std::int64_t declared_facets(const MeshFile& file) { return little_endian_at(file.bytes(title_bytes, 4), 0); }

// Validates a text STL and copies it in the binary form, which is a fifth of the size and has no variants of syntax.
class TextStl {
 public:
  explicit TextStl(const MeshFile& file) : file_(file), reader_(file.path, file.stop) {}

  ValidatedMesh validate() && {
    skim_lines(file_.path, file_.stop, [this, facets = std::int64_t{0}](std::string_view line) mutable {
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (line.ends_with("endfacet")) file_.check_counts(++facets, 0);
    });
    for (; reader_.peek() != TextReader::end_of_file; reader_.get()) {
      const std::string line = reader_.rest_of_line();
      for (std::string_view rest = trim(line); !rest.empty();) read_statement(rest);
    }
    if (in_solid_) throw reader_.error("the file ends before 'endsolid', so it is cut short; export it again");
    std::string count;
    append_little_endian(count, static_cast<std::uint32_t>(facets_));
    copy_.replace(title_bytes, count.size(), count);
    return {"stl", std::move(copy_), facets_};
  }

 private:
  void read_statement(std::string_view& rest) {
    const std::string_view word = take_word(rest);
    const std::string keyword = lower_case(word);
    if (keyword == "solid" || keyword == "endsolid") {
      if (corners_ != 0) throw broken_facet();
      in_solid_ = keyword == "solid";
      rest = {};
    } else if (!in_solid_) {
      throw reader_.error(fmt::format("expected 'solid' and found {}; export the model as STL", quote(word)));
    } else if (keyword == "normal") {
      for (int axis = 0; axis < 3; ++axis) take_word(rest);
    } else if (keyword == "vertex") {
      read_vertex(rest);
    } else if (keyword == "endfacet") {
      end_facet();
    }
  }

  void read_vertex(std::string_view& rest) {
    if (corners_ == 3) throw broken_facet();
    if (corners_++ == 0) copy_.append(3 * sizeof(float), '\0');  // the normal
    for (int axis = 0; axis < 3; ++axis) append_little_endian(copy_, take_coordinate(rest, reader_));
  }

  void end_facet() {
    if (corners_ != 3) throw broken_facet();
    corners_ = 0;
    copy_.append(2, '\0');
    file_.check_counts(++facets_, 0);
  }

  [[nodiscard]] BadInput broken_facet() const {
    return reader_.error("a facet must have three vertices and then 'endfacet'; export the model again");
  }

  const MeshFile& file_;
  TextReader reader_;
  std::string copy_ = std::string(header_bytes, '\0');
  std::int64_t facets_ = 0;
  int corners_ = 0;
  bool in_solid_ = false;
};

}  // namespace

// The test is the file's size, since many binary files start with the word "solid" too.
bool is_binary_stl(const MeshFile& file) {
  return file.size >= header_bytes && file.size == header_bytes + facet_bytes * declared_facets(file);
}

ValidatedMesh validate_stl(const MeshFile& file) {
  if (is_binary_stl(file)) return {"stl", std::nullopt, declared_facets(file)};
  // Text has no zero bytes, whereas the top byte of the count is zero in any binary file within the triangle limit.
  if (file.bytes(0, header_bytes + facet_bytes).find('\0') == std::string::npos) return TextStl(file).validate();
  if (file.size < header_bytes) throw file.error("this binary STL is cut short inside its header; export it again");
  const std::int64_t facets = declared_facets(file);
  const std::int64_t expected = header_bytes + facet_bytes * facets;
  throw file.error(fmt::format("this binary STL is {}: its {} triangles need {} bytes, and it has {}; export it again",
                               file.size < expected ? "cut short" : "too long", format_count(facets),
                               format_count(expected), format_count(file.size)));
}

}  // namespace warpscope::rays
