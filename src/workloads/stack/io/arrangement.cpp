#include "workloads/stack/io/arrangement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"

namespace warpscope::stack {
namespace {

// A plane's position, time, slice and channel. The files may hold any few of the possible values of each.
using Coordinates = std::array<Index, 4>;

// Gives each position a number, in the order in which the files first have it.
std::vector<std::vector<Index>> number_positions(const std::vector<SurveyedFile>& files, Grouping grouping) {
  std::map<std::string, Index> numbers;
  std::vector<std::vector<Index>> all;
  for (const SurveyedFile& file : files) {
    const std::vector<Position>& positions = file.contents.metadata.positions;
    std::vector<Index>& own = all.emplace_back(positions.size(), -1);
    for (const Series& series : file.contents.series) {
      const std::string identity = grouping == Grouping::frames ? "" : positions.at(series.position).identity;
      own[series.position] = numbers.try_emplace(identity, std::ssize(numbers)).first->second;
    }
  }
  return all;
}

// Calls visit(coordinates, first image, count) for the images of a file that go to one plane together.
template <class Visit>
void for_each_group(const SurveyedFile& file, const std::vector<Index>& positions, Grouping grouping, Visit visit) {
  if (grouping == Grouping::apart && file.contents.frames.count > most_planes) {
    throw file.input.error("it has over a million planes; stack it in parts");
  }
  Index image = 0;
  for (const Series& series : file.contents.series) {
    const Index position = positions[series.position];
    if (grouping == Grouping::apart) {
      for (Index i = 0; i < series.count; ++i)
        visit(Coordinates{position, series.time, series.first_slice + i, series.channel}, image + i, Index{1});
    } else {
      visit(grouping == Grouping::frames ? Coordinates{} : Coordinates{position, series.time, 0, series.channel}, image,
            series.count);
    }
    image += series.count;
  }
}

BadInput uneven_planes(const std::vector<SurveyedFile>& files, std::string_view detail) {
  const auto differs = [&](const SurveyedFile& file) {
    return file.contents.frames.count != files.front().contents.frames.count;
  };
  const auto odd = std::ranges::find_if(files, differs);
  return (odd == files.end() ? files.back() : *odd)
      .input.error(
          fmt::format("the channels, times, positions or chips have different numbers of frames ({}); give files "
                      "with the same planes, or --planes frames to stack all the images together",
                      detail));
}

}  // namespace

Arrangement arrange(const std::vector<SurveyedFile>& files, Grouping grouping) {
  Arrangement result{.positions = number_positions(files, grouping)};
  std::array<std::map<Index, Index>, 4> indices;  // along each axis, from a coordinate to an index
  Index groups = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for_each_group(files[i], result.positions[i], grouping, [&](const Coordinates& at, Index, Index) {
      for (std::size_t axis = 0; axis < at.size(); ++axis) indices.at(axis).try_emplace(at.at(axis));
      ++groups;
    });
  }
  double planes = 1;
  for (auto& axis : indices) {
    for (Index next = 0; auto& entry : axis) entry.second = next++;
    planes *= static_cast<double>(axis.size());
  }
  if (planes > static_cast<double>(groups)) throw uneven_planes(files, "some have none");
  result.planes = {std::ssize(indices[0]), std::ssize(indices[1]), std::ssize(indices[2]), std::ssize(indices[3])};
  for (const auto& entry : indices[3]) result.channels.push_back(entry.first);

  std::vector<Index> frames(result.planes.count());
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::vector<Arrangement::Move>& moves = result.moves.emplace_back();
    for_each_group(files[i], result.positions[i], grouping, [&](const Coordinates& at, Index first, Index count) {
      Index plane = 0;
      for (std::size_t axis = 0; axis < at.size(); ++axis)
        plane = plane * std::ssize(indices.at(axis)) + indices.at(axis).at(at.at(axis));
      moves.push_back({first, count, plane, frames[plane]});
      frames[plane] += count;
    });
  }
  const auto [fewest, most] = std::ranges::minmax(frames);
  if (fewest != most)
    throw uneven_planes(files, fmt::format("from {} to {}", format_count(fewest), format_count(most)));
  result.frames = most;
  return result;
}

}  // namespace warpscope::stack
