#include "workloads/rays/io/ply_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace warpscope::rays {
namespace {

constexpr std::int64_t longest_header = 1 << 20;

PlyType type_named(std::string_view name, const TextReader& reader) {
  using enum PlyType::Kind;
  struct Spellings {
    std::string_view plain, sized;
    PlyType type;
  };
  constexpr std::array<Spellings, 8> types{{{"char", "int8", {signed_integer, 1}},
                                            {"uchar", "uint8", {unsigned_integer, 1}},
                                            {"short", "int16", {signed_integer, 2}},
                                            {"ushort", "uint16", {unsigned_integer, 2}},
                                            {"int", "int32", {signed_integer, 4}},
                                            {"uint", "uint32", {unsigned_integer, 4}},
                                            {"float", "float32", {real, 4}},
                                            {"double", "float64", {real, 8}}}};
  for (const Spellings& entry : types) {
    if (name == entry.plain || name == entry.sized) return entry.type;
  }
  throw reader.error(fmt::format("{} is not a PLY type; export the model again", quote(name)));
}

PlyHeader::Format format_named(std::string_view name, const TextReader& reader) {
  if (name == "ascii") return PlyHeader::Format::text;
  if (name == "binary_little_endian") return PlyHeader::Format::little_endian;
  if (name == "binary_big_endian") return PlyHeader::Format::big_endian;
  throw reader.error(fmt::format("{} is not a PLY format; export the model again", quote(name)));
}

void add_element(PlyHeader& header, std::string_view rest, const TextReader& reader) {
  const std::string name(take_word(rest));
  const auto count = parse_integer(rest);
  if (!count || *count < 0) throw reader.error(fmt::format("{} is not a count; export it again", quote(trim(rest))));
  if (header.count_of(name) > 0) throw reader.error(fmt::format("{} is declared twice; export it again", quote(name)));
  header.elements.push_back({name, *count, {}});
}

void add_property(PlyHeader& header, std::string_view rest, const TextReader& reader) {
  if (header.elements.empty()) throw reader.error("a property comes before any element; export the model again");
  std::string_view word = take_word(rest);
  std::optional<PlyType> count_type;
  if (word == "list") {
    count_type = type_named(take_word(rest), reader);
    word = take_word(rest);
  }
  header.elements.back().properties.push_back({std::string(take_word(rest)), type_named(word, reader), count_type});
}

std::int64_t find_body(const MeshFile& file) {
  const std::string start = file.bytes(0, longest_header);
  const std::size_t line_end = start.find('\n', start.find("end_header"));
  if (line_end == std::string_view::npos) throw file.error("the header has no end, or is over 1 MiB; export it again");
  return static_cast<std::int64_t>(line_end) + 1;
}

void check_size(const MeshFile& file, const PlyHeader& header) {
  file.check_counts(header.count_of("face"), header.count_of("vertex"));
  double least = 0;
  for (const PlyElement& element : header.elements) {
    for (const PlyProperty& property : element.properties) {
      const unsigned bytes = property.count_type.value_or(property.type).bytes;
      least += static_cast<double>(element.count) * (header.format == PlyHeader::Format::text ? 2 : bytes);
    }
  }
  if (least > static_cast<double>(file.size - header.body_offset)) {
    throw file.error("it is cut short: its header declares more than its size can hold; export it again");
  }
}

}  // namespace

std::int64_t PlyHeader::count_of(std::string_view name) const {
  const auto found = std::ranges::find(elements, name, &PlyElement::name);
  return found == elements.end() ? 0 : found->count;
}

PlyHeader read_ply_header(const MeshFile& file, TextReader& reader) {
  PlyHeader header;
  std::int64_t length = 0;
  for (bool started = false;; reader.get()) {
    if (reader.peek() == TextReader::end_of_file) throw reader.error("the header is cut short; export it again");
    const std::string line = lower_case(reader.rest_of_line());
    length += std::ssize(line) + 1;
    if (length > longest_header) throw reader.error("the header passes the limit of 1 MiB; export it again");
    std::string_view rest = line;
    const std::string_view keyword = take_word(rest);
    if (keyword.empty()) continue;
    if (!started && keyword != "ply") throw reader.error("it does not start with 'ply'; export the model as PLY");
    started = true;
    if (keyword == "end_header") break;
    if (keyword == "format") header.format = format_named(take_word(rest), reader);
    if (keyword == "element") add_element(header, rest, reader);
    if (keyword == "property") add_property(header, rest, reader);
  }
  std::erase_if(header.elements, [](const PlyElement& element) { return element.properties.empty(); });
  if (header.format != PlyHeader::Format::text) header.body_offset = find_body(file);
  check_size(file, header);
  return header;
}

}  // namespace warpscope::rays
