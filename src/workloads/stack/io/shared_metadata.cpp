#include "workloads/stack/io/shared_metadata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "core/text.hpp"
#include "workloads/stack/io/fits_header.hpp"
#include "workloads/stack/io/listing.hpp"

namespace warpscope::stack {
namespace {

// The header of one frame, or of several that one FITS extension holds.
struct FrameHeader {
  const Header* cards;
  const SurveyedFile* file;
  bool flipped;
};

// The stack takes the row order of the first file that has one.
void share_row_order(const std::vector<SurveyedFile>& files, SharedMetadata& shared, Origin& origin) {
  const auto is_fits = [](const SurveyedFile& file) {
    return !file.contents.metadata.positions.front().header.empty();
  };
  const SurveyedFile* first = nullptr;
  RowOrder& order = shared.metadata.row_order;
  std::vector<std::filesystem::path> flipped;
  bool doubtful = false;
  for (const SurveyedFile& file : files) {
    const RowOrder own = file.contents.metadata.row_order;
    if (order == RowOrder::unknown) {
      first = &file;
      order = own;
    }
    const bool opposite = own != RowOrder::unknown && starts_at_bottom(own) != starts_at_bottom(order);
    // Some programs reverse the rows when they convert FITS to a picture, and some do not.
    const bool unsure = opposite && is_fits(file) != is_fits(*first) &&
                        (own == RowOrder::bottom_up_by_default || order == RowOrder::bottom_up_by_default);
    doubtful = doubtful || unsure;
    shared.flipped.push_back(opposite && !unsure);
    if (shared.flipped.back()) flipped.push_back(file.input.path);
  }
  if (!flipped.empty())
    origin.notes.push_back("turned over to match the first frame's row order: " + name_some(flipped));
  if (doubtful) {
    origin.warnings.emplace_back(
        "FITS frames with no ROWORDER are stacked with TIFF or PNG frames, first row to first row");
  }
}

void share_pixel_size(const std::vector<SurveyedFile>& files, PixelSize& shared, Origin& origin) {
  const auto same = [](const PixelSize& a, const PixelSize& b) {
    const double ratio = a.unit == b.unit ? 1 : a.unit_micrometres() / b.unit_micrometres();
    return std::abs(a.width * ratio / b.width - 1) < 1e-4 && std::abs(a.height * ratio / b.height - 1) < 1e-4;
  };
  for (const SurveyedFile& file : files) {
    const PixelSize& own = file.contents.metadata.pixel_size;
    if (own.unit.empty()) continue;
    if (shared.unit.empty()) shared = own;
    if (same(shared, own)) continue;
    origin.warnings.push_back(
        fmt::format("a pixel is {:.6g}×{:.6g} {} in some frames and {:.6g}×{:.6g} {} in others, as in {}", shared.width,
                    shared.height, shared.unit, own.width, own.height, own.unit, file.input.path.string()));
    shared = {};
    return;
  }
}

// The colours of the first 2×2 pixels as they are stacked, or an empty text if the frame has no Bayer pattern.
std::string bayer_pattern(const FrameHeader& header) {
  std::string pattern = lower_case(card_value(*header.cards, "BAYERPAT"));
  if (pattern.size() != 4) return pattern;
  const auto is_odd = [&](const char* key) { return std::fmod(card_number(*header.cards, key).value_or(0), 2) != 0; };
  if (is_odd("XBAYROFF")) pattern = {pattern[1], pattern[0], pattern[3], pattern[2]};
  if (is_odd("YBAYROFF") != (header.flipped && header.file->contents.frames.rows % 2 == 0)) {
    std::ranges::rotate(pattern, pattern.begin() + 2);
  }
  return pattern;
}

void require_one_bayer_pattern(const std::vector<FrameHeader>& headers) {
  const FrameHeader* first = nullptr;
  for (const FrameHeader& header : headers) {
    if (bayer_pattern(header).empty()) continue;
    if (first == nullptr) first = &header;
    if (bayer_pattern(header) == bayer_pattern(*first)) continue;
    const std::string own = card_value(*header.cards, "BAYERPAT");
    const std::string other = card_value(*first->cards, "BAYERPAT");
    throw header.file->input.error(fmt::format(
        "its Bayer pattern is {}{}, but that of {} is {}, so their colours would be mixed; debayer the frames first",
        own, own == other ? " from another offset or row order" : "", first->file->input.path.string(), other));
  }
}

// A frame's world coordinates near its reference point, where they are linear.
struct LinearWcs {
  std::array<double, 2> pixel{};
  std::array<double, 2> world{};
  std::array<std::array<double, 2>, 2> matrix{};
  bool celestial;

  explicit LinearWcs(const Header& header) : celestial(card_value(header, "CTYPE1").starts_with("RA--")) {
    const bool has_cd = card_number(header, "CD1_1") || card_number(header, "CD1_2");
    const double turn = card_number(header, "CROTA2").value_or(0) * std::numbers::pi / 180;
    const std::array<std::array<double, 2>, 2> rotation{
        {{std::cos(turn), -std::sin(turn)}, {std::sin(turn), std::cos(turn)}}};
    for (int i = 0; i < 2; ++i) {
      const auto number = [&](const char* key) { return card_number(header, fmt::format("{}{}", key, i + 1)); };
      pixel.at(i) = number("CRPIX").value_or(0);
      world.at(i) = number("CRVAL").value_or(0);
      for (int j = 0; j < 2; ++j) {
        const auto element = card_number(header, fmt::format("{}{}_{}", has_cd ? "CD" : "PC", i + 1, j + 1));
        matrix.at(i).at(j) =
            has_cd ? element.value_or(0) : number("CDELT").value_or(1) * element.value_or(rotation.at(i).at(j));
      }
    }
  }

  [[nodiscard]] double offset(int axis, double x, double y) const {
    return matrix.at(axis)[0] * (x - pixel[0]) + matrix.at(axis)[1] * (y - pixel[1]);
  }
};

// Whether two frames with world coordinates lie more than half a pixel apart at any corner.
bool point_apart(const FrameHeader& first, const FrameHeader& other) {
  const LinearWcs a(*first.cards);
  const LinearWcs b(*other.cards);
  std::array between{b.world[0] - a.world[0], b.world[1] - a.world[1]};
  if (a.celestial) between[0] = std::remainder(between[0], 360) * std::cos(a.world[1] * std::numbers::pi / 180);
  const auto rows = static_cast<double>(first.file->contents.frames.rows);
  for (const double x : {1.0, static_cast<double>(first.file->contents.frames.columns)}) {
    for (const double y : {1.0, rows}) {
      for (int axis = 0; axis < 2; ++axis) {
        const double gap =
            between.at(axis) + b.offset(axis, x, other.flipped ? rows + 1 - y : y) - a.offset(axis, x, y);
        if (std::abs(gap) > std::hypot(a.matrix.at(axis)[0], a.matrix.at(axis)[1]) / 2) return true;
      }
    }
  }
  return false;
}

// A card that should be the same in all the frames. Numbers may differ by `tolerance` plus `relative_tolerance` of the
// first, as a shutter's timing and a mount's readings do.
struct WatchedCard {
  const char* key;
  double tolerance = 0;
  double relative_tolerance = 0;

  [[nodiscard]] bool differs(const std::string& a, const std::string& b) const {
    const auto x = parse_real(a);
    const auto y = parse_real(b);
    if (x && y) return std::abs(*x - *y) > tolerance + relative_tolerance * std::abs(*x);
    return lower_case(a) != lower_case(b);
  }
};

// Collects one warning for each card, however many frames and chips differ in it.
class HeaderComparer {
 public:
  explicit HeaderComparer(Origin& origin) : origin_(origin) {}

  void compare(const std::vector<FrameHeader>& headers) {
    for (const WatchedCard& card : {WatchedCard{"EXPTIME", 0, 0.01},
                                    {"EXPOSURE", 0, 0.01},
                                    {"IMAGETYP"},
                                    {"FILTER"},
                                    {"GAIN", 0, 0.01},
                                    {"BUNIT"}}) {
      watch(headers, card, "");
    }
    const auto has_wcs = [](const FrameHeader& header) { return card_number(*header.cards, "CRVAL1").has_value(); };
    if (!std::ranges::all_of(headers, has_wcs)) {
      for (const WatchedCard& card : {WatchedCard{"RA", 1e-3}, {"DEC", 1e-3}, {"OBJCTRA"}, {"OBJCTDEC"}}) {
        watch(headers, card, ": the pointings differ, and frames are not aligned");
      }
      return;
    }
    const auto apart =
        std::ranges::find_if(headers, [&](const FrameHeader& each) { return point_apart(headers.front(), each); });
    if (apart == headers.end() || !warned_.insert("WCS").second) return;
    origin_.warnings.push_back(fmt::format(
        "the pointings differ: CRVAL, CRPIX or the scale of {} is not that of {}. Frames are not aligned, and "
        "the result has the first one's WCS",
        apart->file->input.path.string(), headers.front().file->input.path.string()));
  }

 private:
  void watch(const std::vector<FrameHeader>& headers, const WatchedCard& card, std::string_view consequence) {
    std::string first;
    for (const FrameHeader& header : headers) {
      const std::string value = card_value(*header.cards, card.key);
      if (first.empty()) first = value;
      if (value.empty() || !card.differs(first, value) || !warned_.insert(card.key).second) continue;
      origin_.warnings.push_back(fmt::format("{} is {} in some frames and {} in others, as in {}{}", card.key, first,
                                             value, header.file->input.path.string(), consequence));
    }
  }

  Origin& origin_;
  std::set<std::string> warned_;
};

// A part of a WCS would be a wrong one, so the first frame's is kept whole. So is its Bayer pattern, which the others
// share even if they spell it differently.
Header common_header(const std::vector<FrameHeader>& headers) {
  const FrameHeader& first = headers.front();
  const auto of_geometry = [](const Card& card) { return is_wcs(card.key) || is_bayer(card.key); };
  Header common = *first.cards;
  if (first.flipped) std::erase_if(common, of_geometry);
  for (const FrameHeader& header : headers) keep_common_cards(common, *header.cards, of_geometry);
  return common;
}

}  // namespace

SharedMetadata share_metadata(const std::vector<SurveyedFile>& files, const Arrangement& arrangement, Origin& origin) {
  SharedMetadata shared;
  Metadata& metadata = shared.metadata;
  share_row_order(files, shared, origin);
  share_pixel_size(files, metadata.pixel_size, origin);
  const Metadata& first = files.front().contents.metadata;
  metadata.ome = first.ome;
  for (const Index channel : arrangement.channels) {
    if (files.front().input.grouping != Grouping::frames && channel < std::ssize(first.channel_names))
      metadata.channel_names.push_back(first.channel_names[channel]);
  }

  metadata.positions.resize(arrangement.planes.positions);
  std::vector<std::vector<FrameHeader>> headers(metadata.positions.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (std::size_t own = 0; const Position& position : files[i].contents.metadata.positions) {
      const Index index = arrangement.positions[i][own++];
      if (index < 0) continue;
      if (headers[index].empty()) metadata.positions[index] = position;
      headers[index].push_back({&position.header, &files[i], shared.flipped[i]});
    }
  }
  HeaderComparer comparer(origin);
  for (std::size_t index = 0; index < headers.size(); ++index) {
    require_one_bayer_pattern(headers[index]);
    comparer.compare(headers[index]);
    metadata.positions[index].header = common_header(headers[index]);
  }
  return shared;
}

}  // namespace warpscope::stack
