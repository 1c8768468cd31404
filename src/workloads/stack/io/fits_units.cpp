#include "workloads/stack/io/fits_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "workloads/stack/io/fits_header.hpp"

namespace warpscope::stack {
namespace {

using Words = std::initializer_list<std::string_view>;

std::string extension_name(const FitsUnit& unit) {
  const std::string name = card_value(unit.header, "EXTNAME");
  return name == "COMPRESSED_IMAGE" ? "" : name;
}

Index extension_version(const FitsUnit& unit) { return parse_integer(card_value(unit.header, "EXTVER")).value_or(0); }

// Whether a whole word of the unit's name, as in "CHIP1.ERR" or "MASK2", is one of `words`.
bool is_named(const FitsUnit& unit, Words words) {
  std::string name = " " + lower_case(extension_name(unit)) + " ";
  std::ranges::replace_if(name, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(
      words, [&](std::string_view word) { return name.find(fmt::format(" {} ", word)) != std::string::npos; });
}

bool is_mask(const FitsUnit& unit) { return is_named(unit, {"mask", "msk", "bpm", "badpix", "dq", "qual"}); }

// Whether the image says something about another one.
bool is_auxiliary(const FitsUnit& unit) {
  return is_mask(unit) ||
         is_named(unit,
                  {"err",  "errs",     "error", "uncert", "uncertainty", "sigma",   "rms",       "var",   "variance",
                   "ivar", "invvar",   "stat",  "weight", "weights",     "wht",     "wgt",       "flags", "ctx",
                   "psf",  "wcsdvarr", "imarr", "thumb",  "thumbnail",   "preview", "iccprofile"});
}

std::string values_of(const FitsUnit& unit, Words keys) {
  std::string values;
  for (const std::string_view key : keys) values += card_value(unit.header, key) + '|';
  return values;
}

std::string chip_of(const FitsUnit& unit) {
  return values_of(unit, {"CCDCHIP", "CCDNUM", "CCDNAME", "CCD-ID", "CHIP", "CHIPID", "CHIPNAME", "DET-ID", "DETECTOR",
                          "DETSEC", "AMPNAME", "IMAGEID", "HIERARCH ESO DET CHIP ID", "FILTER"});
}

std::string moment_of(const FitsUnit& unit) {
  return values_of(unit, {"DATE-OBS", "TIME-OBS", "MJD-OBS", "EXPSTART", "JD", "SAMPNUM"});
}

// Decides which units of one name are frames of the same chip. They may be chips, as in Hubble's WFC3 files, or
// exposures, as in its STIS files, and their cards usually tell which.
void identify_namesakes(const std::vector<ScienceUnit*>& units, const InputFile& input, Origin& origin) {
  std::set<std::string> chips;
  std::set<std::string> moments;
  for (const ScienceUnit* each : units) {
    chips.insert(chip_of(*each->unit));
    moments.insert(moment_of(*each->unit));
  }
  const bool unexplained = chips.size() < units.size() && moments.size() == 1;
  const bool by_number = input.grouping == Grouping::apart || (unexplained && input.is_one_frame());
  if (unexplained && input.grouping == Grouping::automatic) {
    origin.notes.push_back(fmt::format("extensions of one name are taken as {}", by_number ? "chips" : "frames"));
  }
  for (Index count = 0; ScienceUnit* each : units) {
    Position& position = each->position;
    ++count;
    if (by_number) {
      position.identity += fmt::to_string(position.version != 0 ? position.version : count);
    } else if (chips.size() > 1) {
      position.identity += chip_of(*each->unit);
    }
  }
}

// Different names are different chips. If a file has only one name, that does not matter.
void identify_chips(std::vector<ScienceUnit>& science, const InputFile& input, Origin& origin) {
  std::map<std::string, std::vector<ScienceUnit*>> by_name;
  for (ScienceUnit& each : science) by_name[each.position.name].push_back(&each);
  for (const auto& [name, units] : by_name) {
    for (ScienceUnit* each : units) each->position.identity = by_name.size() > 1 ? name + '|' : "";
    if (units.size() > 1) identify_namesakes(units, input, origin);
  }
}

// A mask belongs to the image whose name is most like its own, as with "CHIP1.INT" and "CHIP1.DQ". Among equals, it is
// the one with its EXTVER, and then the last one before it.
void attach_mask(const FitsUnit& mask, std::vector<ScienceUnit>& science, const InputFile& input) {
  const std::string name = extension_name(mask);
  const auto closeness = [&](const ScienceUnit& each) {
    const std::string& other = each.position.name;
    const auto without_letters = [](std::string text) {
      std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
      return text;
    };
    const auto prefix_of = [](const std::string& text) { return text.substr(0, text.find_last_of("._- ") + 1); };
    return std::tuple(without_letters(other) == without_letters(name), prefix_of(other) == prefix_of(name),
                      each.position.version == extension_version(mask),
                      each.unit->number < mask.number ? each.unit->number : -each.unit->number);
  };
  ScienceUnit& owner = *std::ranges::max_element(science, {}, closeness);
  const Shape& shape = owner.unit->shape;
  if (mask.shape.size() > shape.size() || !std::equal(mask.shape.rbegin(), mask.shape.rend(), shape.rbegin())) {
    throw input.error(fmt::format("its mask {} is {}, but the image is {}; mend or remove the mask", quote(name),
                                  to_text(mask.shape), to_text(shape)));
  }
  owner.masks.push_back(&mask);
}

bool starts_with_one_of(std::string_view text, Words starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

// The role that CTYPE gives an axis, if it gives one. One spectral cube is collapsed along its spectrum, and several
// are combined wavelength by wavelength.
std::optional<FileAxis::Role> stated_role(const FitsUnit& unit, std::size_t axis, const InputFile& input) {
  const std::string type = lower_case(card_value(unit.header, fmt::format("CTYPE{}", unit.shape.size() - axis)));
  if (starts_with_one_of(type, {"channel", "rgb", "stokes", "band", "filter"})) return FileAxis::Role::channel;
  if (starts_with_one_of(type, {"time", "utc", "tai", "mjd"})) return FileAxis::Role::time;
  if (type == "slice" || type == "rank") return FileAxis::Role::slice;
  if (starts_with_one_of(type, {"wav", "awav", "lambda", "freq", "ener", "velo", "vrad", "vopt", "felo", "zopt"})) {
    return input.is_one_frame() ? FileAxis::Role::channel : FileAxis::Role::slice;
  }
  return std::nullopt;
}

// Of the first `count` axes, the first that no card explains counts the frames, and any others are kept apart.
std::vector<FileAxis> leading_axes(const FitsUnit& unit, std::size_t count, const InputFile& input) {
  std::vector<FileAxis> axes;
  bool has_frames = false;
  for (std::size_t axis = 0; axis < count; ++axis) {
    if (unit.shape[axis] == 1) continue;
    const auto stated = stated_role(unit, axis, input);
    const bool counts_frames = !stated && !std::exchange(has_frames, true);
    axes.push_back(
        {stated.value_or(counts_frames ? FileAxis::Role::slice : FileAxis::Role::channel), unit.shape[axis]});
  }
  return axes;
}

bool says_colour(const Header& header) {
  const auto begins = [&](const char* key, Words starts) {
    return starts_with_one_of(lower_case(card_value(header, key)), starts);
  };
  return begins("CTYPE3", {"rgb"}) || begins("COLORSPC", {"rgb"}) || begins("CSPACE", {"rgb"}) ||
         begins("PROGRAM", {"siril"});
}

}  // namespace

std::vector<ScienceUnit> find_science(const std::vector<FitsUnit>& units, const InputFile& input, Origin& origin) {
  if (units.empty()) throw input.error("it holds no image; give a FITS file that has one");
  const auto is_sci = [](const FitsUnit& unit) { return is_named(unit, {"sci"}) && !is_auxiliary(unit); };
  const FitsUnit& first = units.front();
  const bool has_primary = first.number == 1;
  const bool has_sci = std::ranges::any_of(units, is_sci);
  // A file of nothing but masks or weights is stacked like any other.
  const bool only_auxiliary = std::ranges::all_of(units, is_auxiliary);
  const auto is_wanted = [&](const FitsUnit& unit) {
    if (unit.shape.size() < 2 && &unit != &first) return false;  // a list, such as of wavelengths
    if (only_auxiliary) return extension_name(unit) == extension_name(first);
    return has_sci && unit.number > 1 ? is_sci(unit) : !is_auxiliary(unit);
  };

  std::vector<ScienceUnit> science;
  for (const FitsUnit& unit : units) {
    if (!is_wanted(unit)) continue;
    const bool unlike = unit.shape != first.shape || unit.bits != first.bits;
    if (has_primary && is_wanted(first) && unlike) {
      origin.warnings.push_back(
          fmt::format("left out extension {}, whose size or type is not the primary image's", unit.number - 1));
      continue;
    }
    science.push_back({&unit, {}, {"", extension_name(unit), extension_version(unit), unit.number == 1, unit.header}});
  }
  identify_chips(science, input, origin);
  for (const FitsUnit& unit : units) {
    if (is_mask(unit) && !only_auxiliary) attach_mask(unit, science, input);
  }
  return science;
}

std::uint64_t bad_bits(const FitsUnit& mask, const FitsUnit& science) {
  // Hubble lists the flags that are serious, and Webb's first bit means "do not use". Their others are only remarks.
  if (const auto serious = parse_integer(card_value(science.header, "SDQFLAGS"))) return *serious;
  if (card_value(science.header, "TELESCOP") == "JWST") return 1;
  // Rubin's masks name their bits, one of which marks every star.
  std::uint64_t named = 0;
  for (const std::string name : {"MP_BAD", "MP_SAT", "MP_CR", "MP_NO_DATA"}) {
    for (const std::string& key : {name, "HIERARCH " + name}) {
      const Index bit = parse_integer(card_value(mask.header, key)).value_or(-1);
      if (bit >= 0 && bit < 64) named |= std::uint64_t{1} << bit;
    }
  }
  return named != 0 ? named : ~std::uint64_t{0};
}

FitsAxes find_axes(const FitsUnit& unit, const InputFile& input) {
  const Shape& shape = unit.shape;
  const bool labelled = shape.size() > 2 && (says_colour(unit.header) || stated_role(unit, shape.size() - 3, input));
  // An array of NumPy's with its channels last, saved as it is.
  const bool channels_last =
      !labelled && ((shape.size() == 4 && shape[3] <= 4) || (shape.size() == 3 && is_colour(shape[2])));
  if (shape.size() <= 2 || (channels_last && (shape.size() == 4 || input.is_one_frame()))) {
    const Frames frames = input.frames_of({}, shape);
    return {{frames.count, frames.rows, frames.columns, frames.channels}, {{FileAxis::Role::slice, frames.count}}};
  }

  std::size_t leading = shape.size() - 2;
  FitsAxes result{.shape = {1, shape[leading], shape[leading + 1], 1}};
  const Index third = shape[leading - 1];
  result.guessed = !labelled && third == 3 && (leading > 1 ? shape[0] > 1 : input.is_one_frame());
  if (input.grouping != Grouping::frames && (result.guessed || (says_colour(unit.header) && is_colour(third)))) {
    result.planar = true;
    result.shape[3] = third;
    --leading;
  }
  result.axes = leading_axes(unit, leading, input);
  result.shape[0] = ImageOrder(result.axes).count();
  const bool has_channels = std::ranges::count(result.axes, FileAxis::Role::channel, &FileAxis::role) > 0;
  if ((has_channels || result.axes.size() > 1) && result.shape[0] > most_planes) {
    throw input.error("it has over a million planes; stack it in parts");
  }
  const bool kept = input.grouping == Grouping::apart || (has_channels && input.grouping == Grouping::automatic);
  result.keeps_third = kept && result.axes.size() == 1 && shape.size() == 3;
  return result;
}

}  // namespace warpscope::stack
