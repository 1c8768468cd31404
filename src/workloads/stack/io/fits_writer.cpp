// Writes FITS without cfitsio, which can write only to memory or to a file that it opens itself, and so not to an
// OutputFile. Each image is just a header followed by the values.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/files/npy.hpp"
#include "core/files/output_file.hpp"
#include "core/integers.hpp"
#include "workloads/stack/io/fits_header.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

// Returns BZERO. FITS stores bytes unsigned and wider integers signed, so the other types are offset by half their
// range.
Index zero_of(ElementType type) {
  if (type.bytes == 1) return type.kind == ElementType::Kind::integer ? -128 : 0;
  return type.kind == ElementType::Kind::unsigned_integer ? Index{1} << (8 * type.bytes - 1) : 0;
}

class HeaderText {
 public:
  template <class Value>
  void set(std::string_view key, const Value& value, std::string_view comment = "") {
    add_line(fmt::format("{:8}= {:>20}", key, value), comment);
  }
  void set_real(std::string_view key, double value) { set(key, fmt::format("{:.12E}", value)); }
  // The text's quotes must be doubled already.
  void set_text(std::string_view key, std::string_view text, std::string_view comment = "") {
    add_line(fmt::format("{:8}= '{:8.68}'", key, text), comment);
  }
  void add_line(std::string_view line, std::string_view comment = "") {
    text_ += fmt::format("{:80.80}", comment.empty() ? std::string(line) : fmt::format("{:30} / {}", line, comment));
  }
  void add(const Header& cards) {
    for (const Card& card : cards) text_ += card.text;
  }

  std::string finish() {
    add_line("END");
    text_.resize(round_up(std::ssize(text_), fits_block_bytes), ' ');
    return text_;
  }

 private:
  std::string text_;
};

struct WrittenAxis {
  Index length;
  std::string type;  // CTYPE, for any axis but the rows and the columns
};

// The axes of one position's image, from NAXIS1 on. FITS has colour as planes.
std::vector<WrittenAxis> written_axes(const Result& result) {
  const Frames& frames = result.frames;
  const Planes& planes = result.planes;
  std::vector<WrittenAxis> axes{{frames.columns}, {frames.rows}};
  if (is_colour(frames.channels)) axes.push_back({frames.channels, frames.channels == 3 ? "RGB" : "RGBA"});
  if (!is_colour(frames.channels) && frames.channels > 1) axes.push_back({frames.channels, "CHANNEL"});
  if (result.sorted) axes.push_back({frames.count, "RANK"});
  for (const WrittenAxis& axis :
       {WrittenAxis{planes.channels, "CHANNEL"}, {planes.slices, "SLICE"}, {planes.times, "TIME"}}) {
    if (axis.length > 1) axes.push_back(axis);
  }
  return axes;
}

void add_record(HeaderText& text, const Result& result) {
  text.set("NCOMBINE", result.depth, "frames that were combined");
  text.set_text("STACKOP", result.operation, "how they were combined");
  text.set("STACKGEN", result.generation, "1 from frames, 2 from such results, and so on");
  text.add_line(fmt::format("HISTORY {}{}", record_start, result.operation));
}

void add_geometry(HeaderText& text, const Result& result, const std::vector<WrittenAxis>& axes, Header cards) {
  if (axes.size() != 3 || result.sorted) keep_two_world_axes(cards);
  const bool labels_axes = card_value(cards, "CTYPE3").empty();
  // WCSAXES may not be lower than the number of any axis that has a card.
  if (labels_axes && axes.size() > 2) std::erase_if(cards, [](const Card& card) { return card.key == "WCSAXES"; });
  text.add(cards);
  for (std::size_t axis = 2; labels_axes && axis < axes.size(); ++axis) {
    text.set_text(fmt::format("CTYPE{}", axis + 1), axes[axis].type);
  }

  const Metadata& metadata = result.metadata;
  if (metadata.row_order == RowOrder::top_down) text.set_text("ROWORDER", "TOP-DOWN");
  if (metadata.row_order == RowOrder::bottom_up) text.set_text("ROWORDER", "BOTTOM-UP");
  const double unit = metadata.pixel_size.unit_micrometres();
  // Dots per inch are a size to print at, and no coordinates of the scene.
  if (unit == 0 || metadata.pixel_size.unit == "inch" || std::ranges::any_of(cards, is_wcs, &Card::key)) return;
  text.set_real("CDELT1", metadata.pixel_size.width * unit);
  text.set_real("CDELT2", metadata.pixel_size.height * unit);
  for (const char* key : {"CUNIT1", "CUNIT2"}) text.set_text(key, "um");
}

// A name from a FITS file can be written as it is, but one from OME-XML may hold anything.
std::string extension_name_for(const Position& position, bool from_ome) {
  std::string name = position.name;
  if (from_ome)
    std::ranges::replace_if(name, [](char letter) { return letter < ' ' || letter > '~' || letter == '\''; }, '_');
  return name;
}

std::string image_header(const Result& result, const Position& position, bool primary) {
  const std::vector<WrittenAxis> axes = written_axes(result);
  const bool several = result.planes.positions > 1;
  HeaderText text;
  if (primary) {
    text.set("SIMPLE", "T");
  } else {
    text.set_text("XTENSION", "IMAGE");
  }
  text.set("BITPIX", (result.type.real() ? -8 : 8) * result.type.bytes);
  text.set("NAXIS", axes.size());
  for (std::size_t axis = 0; axis < axes.size(); ++axis) text.set(fmt::format("NAXIS{}", axis + 1), axes[axis].length);
  if (primary && several) text.set("EXTEND", "T");
  if (!primary) {
    text.set("PCOUNT", 0);
    text.set("GCOUNT", 1);
  }
  if (zero_of(result.type) != 0) {
    text.set("BSCALE", 1);
    text.set("BZERO", zero_of(result.type));
  }
  if (several && !position.name.empty()) text.set_text("EXTNAME", extension_name_for(position, result.metadata.ome));
  if (several && position.version != 0) text.set("EXTVER", position.version);
  add_geometry(text, result, axes, position.header);
  add_record(text, result);
  return text.finish();
}

// The header of a primary unit with no image. It has the cards that the extensions share.
std::string empty_primary_header(const Result& result) {
  Header cards = result.metadata.positions.front().header;
  std::erase_if(cards, [](const Card& card) { return is_wcs(card.key); });
  for (const Position& position : result.metadata.positions)
    keep_common_cards(cards, position.header, [](const Card&) { return false; });
  HeaderText text;
  text.set("SIMPLE", "T");
  text.set("BITPIX", 8);
  text.set("NAXIS", 0);
  text.set("EXTEND", "T");
  text.add(cards);
  add_record(text, result);
  return text.finish();
}

void write_big_endian(std::span<char> values, ElementType type, OutputFile& file) {
  swap_bytes(values.data(), std::ssize(values) / type.bytes, type.bytes);
  const bool offset = zero_of(type) != 0;
  for (std::size_t i = 0; offset && i < values.size(); i += type.bytes) values[i] ^= '\x80';
  file.write({values.data(), values.size()});
}

// Writes one channel of the image whose values begin at `first`.
void write_channel(const Result& result, Index first, Index channel, OutputFile& file) {
  const Index bytes = result.type.bytes;
  const Index channels = result.frames.channels;
  Index next = channel;  // the next value of that channel, from the start of the piece
  result.for_each_piece(first, result.frames.frame_values(), [&](std::span<char> piece) {
    const Index count = std::ssize(piece) / bytes;
    Index kept = 0;
    for (; next < count; next += channels) std::memmove(&piece[kept++ * bytes], &piece[next * bytes], bytes);
    next -= count;
    write_big_endian(piece.first(kept * bytes), result.type, file);
  });
}

void write_position(const Result& result, Index position, OutputFile& file) {
  const Index count = count_of(result.shape) / result.planes.positions;
  const Index first = position * count;
  if (result.frames.channels == 1) {
    result.for_each_piece(first, count, [&](std::span<char> piece) { write_big_endian(piece, result.type, file); });
  } else {
    for (Index image = first; image < first + count; image += result.frames.frame_values()) {
      for (Index channel = 0; channel < result.frames.channels; ++channel) write_channel(result, image, channel, file);
    }
  }
  const Index written = count * result.type.bytes;
  file.write(std::string(round_up(written, fits_block_bytes) - written, '\0'));
}

}  // namespace

void write_fits(const Result& result, const std::filesystem::path& path) {
  const std::vector<Position>& positions = result.metadata.positions;
  const bool image_first = positions.size() == 1 || positions.front().primary;
  OutputFile file(path);
  if (!image_first) file.write(empty_primary_header(result));
  for (Index i = 0; i < std::ssize(positions); ++i) {
    file.write(image_header(result, positions[i], image_first && i == 0));
    write_position(result, i, file);
  }
  file.commit();
}

}  // namespace warpscope::stack
