#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/rays/model/ray.hpp"

// Parsers for frequencies, angles and coatings. They throw BadInput, with a message that names the parameter.
namespace warpscope::rays {

constexpr std::size_t most_results = 1'000'000;  // directions times frequencies

// One value, or start:stop:step with its stop included. A frequency may end in Hz, kHz, MHz, GHz or THz.
std::vector<double> parse_frequencies(std::string_view text);
std::vector<double> parse_angles(std::string_view name, std::string_view text);

// "metal", or "EPSILON,MU,THICKNESS" such as "16.9-0.337j,1.45-1.73j,1.5mm" or "4,1,solid".
Coating parse_coating(std::string_view text);

// "X,Y,Z", in degrees.
std::array<double, 3> parse_rotation(std::string_view text);

}  // namespace warpscope::rays
