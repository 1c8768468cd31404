#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workloads/stack/model/keys.hpp"

// What the files say about a stack, beside its values.
namespace warpscope::stack {

// One card of a FITS header.
struct Card {
  std::string key;
  std::string value;  // without quotes or comment, and with one spelling for each number
  std::string text;   // as in the file: 80 characters, and 80 more for each CONTINUE card
};
using Header = std::vector<Card>;

// One chip of a camera, or one position of a microscope's stage.
struct Position {
  std::string identity;  // is the same for this position in every file
  std::string name;      // EXTNAME, or the name of an OME image
  Index version = 0;     // EXTVER, or 0 if there is none
  bool primary = false;  // it is the primary image of a FITS file
  Header header;
};

// The lengths of the axes that are kept apart. Each plane has its own frames, and its own result.
struct Planes {
  Index positions = 1;
  Index times = 1;
  Index slices = 1;
  Index channels = 1;

  struct Axis {
    const char* name;
    Index length;
  };

  [[nodiscard]] Index count() const { return positions * times * slices * channels; }
  // Those of the four that are longer than 1, in that order.
  [[nodiscard]] std::vector<Axis> axes() const;
};

enum class RowOrder {
  unknown,
  top_down,
  bottom_up,
  bottom_up_by_default,  // of a FITS image with no ROWORDER
};

constexpr bool starts_at_bottom(RowOrder order) {
  return order == RowOrder::bottom_up || order == RowOrder::bottom_up_by_default;
}

struct PixelSize {
  double width = 0;
  double height = 0;
  std::string unit;  // empty if the size is not known

  // The length of the unit in micrometres, or 0 if it is not a known length.
  [[nodiscard]] double unit_micrometres() const;
};

struct Metadata {
  std::vector<Position> positions{1};
  std::vector<std::string> channel_names;  // of the planes' channels; there may be fewer names than channels
  RowOrder row_order = RowOrder::unknown;
  PixelSize pixel_size;
  bool ome = false;  // it came from OME-XML
};

// Where a stack came from, and what the user should be told about reading it.
struct Origin {
  std::vector<std::filesystem::path> files;
  int generation = 0;  // 0 for plain frames, 1 for results that Stack made from those, and so on
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

// A plane's name for the user, such as "SCI 2" or "time 3, DAPI".
std::string plane_name(const Planes& planes, const Metadata& metadata, Index plane);

}  // namespace warpscope::stack
