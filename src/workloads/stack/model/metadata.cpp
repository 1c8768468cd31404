#include "workloads/stack/model/metadata.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "core/text.hpp"

namespace warpscope::stack {

std::vector<Planes::Axis> Planes::axes() const {
  std::vector<Axis> all{{"position", positions}, {"time", times}, {"slice", slices}, {"channel", channels}};
  std::erase_if(all, [](const Axis& axis) { return axis.length == 1; });
  return all;
}

double PixelSize::unit_micrometres() const {
  // ImageJ writes the micro sign as an escape.
  static const std::map<std::string, double> lengths{
      {"pm", 1e-6},    {"Å", 1e-4}, {"nm", 1e-3}, {"um", 1},  {"µm", 1},     {"micron", 1},  {"microns", 1},
      {"\\u00B5m", 1}, {"mm", 1e3}, {"cm", 1e4},  {"m", 1e6}, {"in", 25400}, {"inch", 25400}};
  const auto found = lengths.find(unit);
  return found == lengths.end() ? 0 : found->second;
}

std::string plane_name(const Planes& planes, const Metadata& metadata, Index plane) {
  std::vector<std::string> parts;
  Index inner = planes.count();
  for (const auto& [axis, length] : planes.axes()) {
    inner /= length;
    const Index index = plane / inner % length;
    std::string name;
    if (axis == std::string_view("position")) {
      const Position& position = metadata.positions.at(index);
      name = position.name;
      if (!name.empty() && position.version != 0) name += fmt::format(" {}", position.version);
    } else if (axis == std::string_view("channel") && index < std::ssize(metadata.channel_names)) {
      name = metadata.channel_names[index];
    }
    parts.push_back(name.empty() ? fmt::format("{} {}", axis, index + 1) : one_line(name));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace warpscope::stack
