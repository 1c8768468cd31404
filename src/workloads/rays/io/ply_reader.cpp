#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/text.hpp"
#include "workloads/rays/io/ply_header.hpp"
#include "workloads/rays/io/polygons.hpp"

namespace warpscope::rays {
namespace {

constexpr std::string_view cut_short = "it is cut short: there is less data than its header declares; export it again";

// The values after the header, one at a time, from text or binary.
class PlyValues {
 public:
  PlyValues(const MeshFile& file, TextReader& reader, const PlyHeader& header)
      : file_(file), reader_(reader), format_(header.format), offset_(header.body_offset) {}

  // Returns NaN for text that is not a finite number.
  double next(PlyType type) { return is_text() ? next_in_text() : next_in_binary(type); }

  // In text, a record with a value too many or too few would shift all that follow.
  void end_record() {
    if (is_text() && !trim(unread_).empty())
      throw error("there are more values than the header declares; export it again");
  }

  void end_file() {
    if (is_text() && find_line()) throw error("there are more lines than the header declares; export it again");
  }

  [[nodiscard]] BadInput error(std::string_view cause) const {
    return is_text() ? reader_.error(cause) : file_.error(cause);
  }

 private:
  [[nodiscard]] bool is_text() const { return format_ == PlyHeader::Format::text; }

  bool find_line() {
    while (trim(unread_).empty()) {
      if (reader_.get() == TextReader::end_of_file) return false;
      buffer_ = reader_.rest_of_line();
      unread_ = buffer_;
    }
    return true;
  }

  double next_in_text() {
    if (!find_line()) throw error(cut_short);
    const std::string_view word = take_word(unread_);
    return parse_real(word.substr(word.starts_with('+') ? 1 : 0)).value_or(std::numeric_limits<double>::quiet_NaN());
  }

  double next_in_binary(PlyType type) {
    if (unread_.size() < type.bytes) {
      file_.check_not_cancelled();
      buffer_ = file_.bytes(offset_, 1 << 20);
      unread_ = buffer_;
      if (unread_.size() < type.bytes) throw error(cut_short);
    }
    std::uint64_t bits = 0;
    for (unsigned byte = 0; byte < type.bytes; ++byte) {
      const unsigned at = format_ == PlyHeader::Format::big_endian ? byte : type.bytes - 1 - byte;
      bits = bits << 8U | static_cast<unsigned char>(unread_[at]);
    }
    unread_.remove_prefix(type.bytes);
    offset_ += type.bytes;
    if (type.kind == PlyType::Kind::real) {
      return type.bytes == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
    const auto value = static_cast<double>(bits);
    const auto range = static_cast<double>(std::uint64_t{1} << 8 * type.bytes);
    return type.kind == PlyType::Kind::signed_integer && 2 * value >= range ? value - range : value;
  }

  const MeshFile& file_;
  TextReader& reader_;
  PlyHeader::Format format_;
  std::int64_t offset_;
  std::string buffer_;
  std::string_view unread_;
};

bool is_whole_below(double value, double limit) { return value >= 0 && value < limit && value == std::floor(value); }

// Walks every record, and keeps the positions, the normals and the faces.
class Ply {
 public:
  explicit Ply(const MeshFile& file) : file_(file), reader_(file.path, file.stop) {}

  RawMesh read() && {
    if (header_.count_of("tristrips") > 0) throw file_.error("triangle strips are not read; export plain faces");
    for (const PlyElement& element : header_.elements) {
      for (std::int64_t record = 0; record < element.count; ++record) {
        read_record(element);
        values_.end_record();
      }
    }
    values_.end_file();
    mesh_.triangles = polygons_.triangles(mesh_.vertices, file_);
    return std::move(mesh_);
  }

 private:
  void read_record(const PlyElement& element) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    std::array position{missing, missing, missing};
    glm::vec3 normal{};
    for (const PlyProperty& property : element.properties) {
      const std::string_view name = property.name;
      if (!property.count_type) {
        const double value = values_.next(property.type);
        if (name == "x" || name == "y" || name == "z") position[name[0] - 'x'] = value;
        if (name == "nx" || name == "ny" || name == "nz") normal[name[1] - 'x'] = static_cast<float>(value);
        continue;
      }
      const double count = values_.next(*property.count_type);
      if (!is_whole_below(count, 0x1p32)) throw values_.error("a list's length is not a count; export the model again");
      const auto length = static_cast<std::uint32_t>(count);
      if (element.name == "face" && (name == "vertex_indices" || name == "vertex_index")) {
        read_face(length, property.type);
      } else {
        for (std::uint32_t item = 0; item < length; ++item) values_.next(property.type);
      }
    }
    if (element.name == "vertex") add_vertex(position, normal);
  }

  void add_vertex(const std::array<double, 3>& position, const glm::vec3& normal) {
    for (const double value : position) {
      if (std::isnan(value) || std::abs(value) > std::numeric_limits<float>::max()) {
        throw values_.error(
            "a vertex's x, y or z is missing or not a finite number; repair the model and export it again");
      }
    }
    if (normal != glm::vec3()) mesh_.normals.push_back({static_cast<std::uint32_t>(mesh_.vertices.size()), normal});
    mesh_.vertices.emplace_back(position[0], position[1], position[2]);
  }

  void read_face(std::uint32_t corners, PlyType type) {
    if (corners < 3 || corners > most_corners) {
      throw values_.error(fmt::format("a face has {} corners, and must have 3 to {}; export triangles",
                                      format_count(corners), format_count(most_corners)));
    }
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
      const double index = values_.next(type);
      if (!is_whole_below(index, static_cast<double>(vertices_))) {
        throw values_.error(fmt::format("a face names vertex {}, which does not exist; export it again", index));
      }
      polygons_.add_corner(static_cast<std::uint32_t>(index));
    }
    polygons_.end_polygon();
    triangles_ += corners - 2;
    file_.check_counts(triangles_, vertices_);
  }

  const MeshFile& file_;
  TextReader reader_;
  PlyHeader header_ = read_ply_header(file_, reader_);
  PlyValues values_{file_, reader_, header_};
  std::int64_t vertices_ = header_.count_of("vertex");
  std::int64_t triangles_ = 0;
  RawMesh mesh_;
  Polygons polygons_;
};

}  // namespace

RawMesh read_ply(const MeshFile& file) { return Ply(file).read(); }

}  // namespace warpscope::rays
