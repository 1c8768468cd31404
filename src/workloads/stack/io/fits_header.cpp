#include "workloads/stack/io/fits_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "workloads/stack/io/result.hpp"

namespace warpscope::stack {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

// "CD1_2" gives "CD".
std::string_view key_stem(std::string_view key) { return key.substr(0, key.find_first_of(decimal_digits)); }

// `field` is what follows the equals sign.
std::string value_in(std::string_view field) {
  field = trim(field);
  if (field.starts_with('\'')) {
    std::size_t end = field.find('\'', 1);
    while (end != std::string_view::npos && field.substr(end).starts_with("''")) end = field.find('\'', end + 2);
    return std::string(trim(field.substr(1, end - 1)));
  }
  std::string value(trim(field.substr(0, field.find('/'))));
  if (value.find_first_of(".EDe") == std::string::npos) return value;
  std::string with_e = value;
  std::ranges::replace(with_e, 'D', 'E');
  const auto number = parse_real(with_e);
  return number ? fmt::to_string(*number) : value;
}

// The highest axis that a WCS card refers to, or 0.
Index world_axis_of(std::string_view key) {
  const std::string_view stem = key_stem(key);
  const auto number_at = [&](std::size_t start) {
    const std::string_view rest = key.substr(std::min(start, key.size()));
    return parse_integer(rest.substr(0, rest.find_first_not_of(decimal_digits))).value_or(0);
  };
  const Index first = number_at(stem.size());
  if (is_listed(" CTYPE CUNIT CRVAL CRPIX CDELT CROTA CNAME CRDER CSYER PV PS LTV ", stem)) return first;
  if (!is_listed(" CD PC LTM ", stem)) return 0;
  const std::size_t bar = key.find('_');
  // The early form of PC1_2 is PC001002.
  return bar == std::string_view::npos ? std::max(first / 1000, first % 1000) : std::max(first, number_at(bar + 1));
}

}  // namespace

void add_card(Header& header, std::string_view line) {
  std::string text(line.substr(0, card_length));
  std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  text.resize(card_length, ' ');
  const std::string_view view = text;
  const std::string_view key = trim(view.substr(0, 8));
  const std::size_t equals = view.find('=');
  if (trim(view).empty()) return;
  if (key == "CONTINUE" && !header.empty()) {
    header.back().value += value_in(view.substr(8));
    header.back().text += text;
  } else if (!is_listed(" COMMENT HISTORY ", key) && !key.empty() &&
             (equals == 8 || (key == "HIERARCH" && equals != std::string_view::npos))) {
    header.push_back({std::string(trim(view.substr(0, equals))), value_in(view.substr(equals + 1)), text});
  } else {
    header.push_back({std::string(key), std::string(trim(view.substr(8))), text});
  }
}

std::string card_value(const Header& header, std::string_view key) {
  const auto card = std::ranges::find(header, key, &Card::key);
  return card == header.end() ? "" : card->value;
}

std::optional<double> card_number(const Header& header, std::string_view key) {
  return parse_real(card_value(header, key));
}

void keep_common_cards(Header& header, const Header& other, const std::function<bool(const Card&)>& exempt) {
  // The frames of one camera have their cards in one order, so the search nearly always ends where it begins.
  std::size_t next = 0;
  std::erase_if(header, [&](const Card& card) {
    for (std::size_t tried = 0; tried < other.size(); ++tried) {
      const Card& candidate = other[next++ % other.size()];
      if (candidate.key == card.key && candidate.value == card.value) return false;
    }
    return !exempt(card);
  });
}

bool is_file_specific(const Card& card) {
  constexpr std::string_view of_storage =
      " SIMPLE XTENSION BITPIX NAXIS EXTEND PCOUNT GCOUNT GROUPS BSCALE BZERO BLANK EXTNAME EXTVER EXTLEVEL NEXTEND"
      " INHERIT CHECKSUM DATASUM DATAMIN DATAMAX DATE END ";
  constexpr std::string_view of_compression =
      " TFIELDS TTYPE TFORM TUNIT THEAP ZIMAGE ZSIMPLE ZTENSION ZEXTEND ZBLOCKED ZBITPIX ZNAXIS ZPCOUNT ZGCOUNT ZTILE"
      " ZCMPTYPE ZNAME ZVAL ZMASKCMP ZQUANTIZ ZDITHER ZSCALE ZZERO ZBLANK ZHECKSUM ZDATASUM ";
  // Distortion tables are in other extensions, which a result does not have.
  constexpr std::string_view of_tables = " CPDIS CPERR CQDIS CQERR DP DQ ";
  constexpr std::string_view written_anew = " NCOMBINE STACKOP STACKGEN ROWORDER ";
  const std::string_view stem = key_stem(card.key);
  return is_listed(of_storage, stem) || is_listed(of_compression, stem) || is_listed(of_tables, stem) ||
         card.key.starts_with("D2IM") || is_listed(written_anew, stem) ||
         (card.key == "HISTORY" && card.value.starts_with(record_start));
}

bool is_wcs(std::string_view key) {
  const auto begins_with = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return key.starts_with(start); });
  };
  const bool polynomial = begins_with({"A_", "B_", "AP_", "BP_"}) &&
                          (key_stem(key).ends_with('_') || key.ends_with("_ORDER") || key.ends_with("_DMAX"));
  return world_axis_of(key) > 0 || polynomial ||
         begins_with({"WCSAXES", "WCSNAME", "LONPOLE", "LATPOLE", "RADESYS", "RADECSYS", "EQUINOX"});
}

bool is_bayer(std::string_view key) { return is_listed(" BAYERPAT XBAYROFF YBAYROFF ", key); }

void keep_two_world_axes(Header& header) {
  std::erase_if(header, [](const Card& card) {
    return world_axis_of(card.key) > 2 || (card.key.starts_with("WCSAXES") && card.value != "2");
  });
}

}  // namespace warpscope::stack
