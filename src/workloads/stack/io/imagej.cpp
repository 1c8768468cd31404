#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/text.hpp"
#include "workloads/stack/io/tiff_descriptions.hpp"

namespace warpscope::stack {
namespace {

using Coefficients = std::array<double, 5>;

// The function that ImageJ's Analyze > Calibrate has under this number, or null.
std::function<double(double)> calibration_function(Index number, const Coefficients& c) {
  switch (number) {
    case 0:
    case 1:
    case 2:
    case 3: return [c](double x) { return c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * c[4]))); };
    case 4: return [c](double x) { return c[0] * std::exp(c[1] * x); };
    case 5: return [c](double x) { return x == 0 ? 0 : c[0] * std::pow(x, c[1]); };
    case 7: return [c](double x) { return c[3] + (c[0] - c[3]) / (1 + (x == 0 ? 0 : std::pow(x / c[2], c[1]))); };
    default: return nullptr;
  }
}

}  // namespace

std::optional<ImageJDescription> ImageJDescription::parse(std::string_view text) {
  if (!text.starts_with("ImageJ=") && !text.starts_with("SCIFIO=")) return std::nullopt;
  return ImageJDescription(text);
}

std::string ImageJDescription::value(std::string_view key) const {
  const std::size_t line = text_.find(fmt::format("\n{}=", key));
  if (line == std::string::npos) return {};
  const std::string_view rest = std::string_view(text_).substr(line + key.size() + 2);
  return std::string(trim(rest.substr(0, rest.find('\n'))));
}

Index ImageJDescription::images() const { return parse_integer(value("images")).value_or(0); }

ImageOrder ImageJDescription::order(Index images, const InputFile& input) const {
  const auto length = [&](const char* key) { return std::max<Index>(parse_integer(value(key)).value_or(1), 1); };
  using enum FileAxis::Role;
  const Index channels = length("channels");
  const bool one_plane = channels == 1 && (length("frames") == 1 || length("slices") == 1);
  if (one_plane || input.grouping == Grouping::frames) return ImageOrder({{slice, images}});
  if (images > most_planes) throw input.error("it has over a million planes; stack it in parts");
  ImageOrder stated({{time, length("frames")}, {slice, length("slices")}, {channel, channels}});
  if (stated.count() == images) return stated;
  throw input.error(
      fmt::format("it has {} images, but its ImageJ header says {} times of {} slices of {} channels; save it "
                  "again, or give --planes frames to stack them all together",
                  images, length("frames"), length("slices"), channels));
}

std::vector<double> ImageJDescription::calibration(ElementType type, const InputFile& input) const {
  constexpr Index none = 20;
  const Index number = parse_integer(value("cf")).value_or(none);
  if (number == none || type.kind != ElementType::Kind::unsigned_integer || type.bytes > 2) return {};
  Coefficients coefficients{};
  for (std::size_t i = 0; i < coefficients.size(); ++i)
    coefficients.at(i) = parse_real(value(fmt::format("c{}", i))).value_or(0);
  const auto function = calibration_function(number, coefficients);
  if (!function) {
    throw input.error(fmt::format(
        "ImageJ's calibration function {} is not supported; convert the image to 32-bit in ImageJ, which applies it",
        number));
  }
  std::vector<double> values(std::size_t{1} << 8 * type.bytes);
  for (std::size_t stored = 0; stored < values.size(); ++stored) values[stored] = function(static_cast<double>(stored));
  return values;
}

std::string imagej_description(const Planes& pages, const Result& result) {
  std::string text = fmt::format("ImageJ=1.11a\nimages={}\n", pages.count());
  for (const auto& [key, length] :
       {std::pair{"channels", pages.channels}, {"slices", pages.slices}, {"frames", pages.times}}) {
    if (length > 1) text += fmt::format("{}={}\n", key, length);
  }
  if (pages.count() > 1) text += "hyperstack=true\n";
  if (pages.channels > 1) text += "mode=grayscale\n";
  const std::string& unit = result.metadata.pixel_size.unit;
  if (!unit.empty()) text += fmt::format("unit={}\n", unit == "µm" ? "um" : unit);
  return text;
}

}  // namespace warpscope::stack
