#pragma once

#include <vector>

#include "workloads/rays/io/mesh_file.hpp"

namespace warpscope::rays {

struct PlyType {
  enum class Kind { signed_integer, unsigned_integer, real };
  Kind kind;
  unsigned bytes;
};

struct PlyProperty {
  std::string name;
  PlyType type;
  std::optional<PlyType> count_type;  // set for a list
};

struct PlyElement {
  std::string name;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  enum class Format { text, little_endian, big_endian };
  Format format = Format::text;
  std::vector<PlyElement> elements;
  std::int64_t body_offset = 0;  // of a binary file

  // Zero if there is no such element.
  [[nodiscard]] std::int64_t count_of(std::string_view name) const;
};

// Reads to the end of the line "end_header", and checks the declared counts against the limits and the file's size.
PlyHeader read_ply_header(const MeshFile& file, TextReader& reader);

}  // namespace warpscope::rays
