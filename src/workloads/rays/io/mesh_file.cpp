#include "workloads/rays/io/mesh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <limits>

#include "core/host_memory.hpp"
#include "core/text.hpp"

namespace warpscope::rays {

std::string MeshFile::bytes(std::int64_t offset, std::int64_t count) const {
  std::string result(std::max<std::int64_t>(std::min(count, size - offset), 0), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.seekg(offset).read(result.data(), std::ssize(result))) {
    throw error(fmt::format("cannot read it: {}; check the path", std::generic_category().message(errno)));
  }
  return result;
}

BadInput MeshFile::error(std::string_view cause) const { return BadInput{fmt::format("{}: {}", path.string(), cause)}; }

void MeshFile::check_counts(std::int64_t triangles, std::int64_t vertices) const {
  const auto check = [&](std::int64_t count, std::int64_t limit, std::string_view things) {
    if (count <= limit) return;
    throw error(fmt::format("it has more than the limit of {} {}; export a coarser mesh", format_count(limit), things));
  };
  check(triangles, most_triangles, "triangles");
  check(vertices, most_vertices, "vertices");
}

void MeshFile::check_memory(double needed_bytes) const {
  if (const double free = free_host_bytes(); needed_bytes > free) {
    throw MachineError(fmt::format("{}: reading it needs about {} of memory, and {} is free; export a coarser mesh",
                                   path.string(), format_bytes(needed_bytes), format_bytes(free)));
  }
}

void MeshFile::check_memory_for(std::int64_t triangles) const {
  constexpr double peak_bytes_a_triangle = 500;
  check_memory(peak_bytes_a_triangle * static_cast<double>(triangles));
}

void MeshFile::check_not_cancelled() const {
  if (stop.stop_requested()) throw error("reading was cancelled");
}

std::string_view take_word(std::string_view& text) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text.remove_prefix(word.size());
  return word;
}

double take_coordinate(std::string_view& text, const TextReader& reader) {
  const std::string_view word = take_word(text);
  if (word.empty()) throw reader.error("a vertex lacks a coordinate, so the file may be cut short; export it again");
  const auto value = parse_real(word.substr(word.starts_with('+') ? 1 : 0));
  if (value && std::abs(*value) <= std::numeric_limits<float>::max()) return *value;
  throw reader.error(fmt::format("the coordinate {} is not a finite number; {}", quote(word),
                                 word.find(',') == std::string_view::npos ? "repair the model and export it again"
                                                                          : "export it with decimal points"));
}

std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  for (std::size_t byte = 4; byte-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes.at(offset + byte));
  return value;
}

void append_little_endian(std::string& bytes, std::uint32_t value) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
}

}  // namespace warpscope::rays
