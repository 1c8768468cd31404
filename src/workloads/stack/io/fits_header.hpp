#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "workloads/stack/model/metadata.hpp"

// The cards of a FITS header, and what their keys mean.
namespace warpscope::stack {

constexpr Index card_length = 80;
constexpr Index fits_block_bytes = 2880;

// Adds a line of up to 80 characters to a header. A CONTINUE card joins the one before it.
void add_card(Header& header, std::string_view line);

// These return an empty text, or nothing, if the header has no such card.
std::string card_value(const Header& header, std::string_view key);
std::optional<double> card_number(const Header& header, std::string_view key);

// Removes the cards that `other` lacks or has with another value, unless they are `exempt`.
void keep_common_cards(Header& header, const Header& other, const std::function<bool(const Card&)>& exempt);

// Whether a card describes how one file stores its values, or is otherwise untrue of a result.
bool is_file_specific(const Card& card);
bool is_wcs(std::string_view key);
bool is_bayer(std::string_view key);

// Removes the world coordinates of the third axis and later ones.
void keep_two_world_axes(Header& header);

}  // namespace warpscope::stack
