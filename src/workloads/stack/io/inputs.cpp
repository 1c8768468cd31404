#include "workloads/stack/io/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "core/host.hpp"
#include "workloads/stack/io/formats.hpp"
#include "workloads/stack/io/listing.hpp"
#include "workloads/stack/io/shared_metadata.hpp"

namespace warpscope::stack {
namespace {

std::unique_ptr<FrameReader> open_input(const InputFile& input) {
  input.check_stop();
  const Format* format = format_to_read(input.path);
  if (format == nullptr) throw input.error("the file changed while it was read; try again");
  return format->open(input);
}

// Reads the headers, and leaves out Stack's own results. Of the files, only the earliest generation is kept, so that
// masters can be stacked on purpose, and the result of that is left out in its turn.
std::vector<SurveyedFile> survey_files(Origin& origin, const std::stop_token& stop, const ReadOptions& options) {
  std::vector<int> generations;
  std::vector<std::optional<Contents>> contents;
  for (const std::filesystem::path& path : origin.files) {
    const InputFile input{path, stop, options.grouping, origin.files.size() == 1};
    const auto reader = open_input(input);
    generations.push_back(reader->generation());
    // Opening a compressed file is slow, so a file that will surely be kept is surveyed now.
    contents.push_back(generations.back() == 0 ? std::optional(reader->survey()) : std::nullopt);
  }
  origin.generation = options.includes_masters ? std::ranges::max(generations) : std::ranges::min(generations);
  const auto is_kept = [&](int generation) { return generation <= origin.generation; };
  const bool alone = std::ranges::count_if(generations, is_kept) == 1;

  std::vector<SurveyedFile> files;
  std::vector<std::filesystem::path> masters;
  for (std::size_t i = 0; i < generations.size(); ++i) {
    const InputFile input{origin.files[i], stop, options.grouping, alone};
    if (!is_kept(generations[i])) {
      masters.push_back(input.path);
    } else if (std::optional<Contents>& known = contents[i]; known && alone == (generations.size() == 1)) {
      files.push_back({input, std::move(*known)});
    } else {
      files.push_back({input, open_input(input)->survey()});
    }
  }
  if (!masters.empty()) {
    origin.warnings.push_back(fmt::format(
        "left out {}, which stack itself wrote; --masters include stacks such results too", name_some(masters)));
  }
  return files;
}

// Lists the files that were used, and passes on what the readers had to say. A remark that many files share is made
// once.
void collect_origin(const std::vector<SurveyedFile>& files, Origin& origin) {
  origin.files.clear();
  for (const SurveyedFile& file : files) origin.files.push_back(file.input.path);
  std::set<std::string> remarks;
  for (const auto& [input, contents] : files) {
    for (const std::filesystem::path& other : contents.origin.files) {
      if (std::ranges::count(origin.files, other) == 0) origin.files.push_back(other);
    }
    for (const std::string& note : contents.origin.notes) {
      if (remarks.insert(note).second) origin.notes.push_back(note);
    }
    for (const std::string& warning : contents.origin.warnings) {
      if (remarks.insert(warning).second) origin.warnings.push_back(input.path.string() + ": " + warning);
    }
  }
}

// The size and type of the stack's frames. If only some files have a mask, the others take the type that it requires.
Frames common_form(const std::vector<SurveyedFile>& files) {
  const auto unmasked = [](const Contents& contents) {
    Frames frames = contents.frames;
    frames.type = contents.unmasked_type;
    return frames;
  };
  const Frames first = unmasked(files.front().contents);
  Frames common = first;
  for (const auto& [input, contents] : files) {
    if (const Frames frames = unmasked(contents); !frames.alike(first)) {
      throw input.error(
          fmt::format("its frames are {}, but those of {} are {}; give frames of one size and type{}",
                      frames.describe(), files.front().input.path.string(), first.describe(),
                      frames.channels == first.channels ? "" : ", or --planes frames if none is in colour"));
    }
    if (contents.frames.type.real()) common.type = contents.frames.type;
  }
  return common;
}

void reverse_rows(std::byte* image, const Frames& form) {
  const Index row_bytes = form.frame_bytes() / form.rows;
  for (Index y = 0; y < form.rows / 2; ++y) {
    std::swap_ranges(image + y * row_bytes, image + (y + 1) * row_bytes, image + (form.rows - 1 - y) * row_bytes);
  }
}

// Reads images whose type is not that of `form`, which is floating point.
void read_widened(FrameReader& reader, const Arrangement::Move& move, ElementType type, const Frames& form,
                  std::byte* out) {
  const Memory image(Where::host, form.frame_values() * type.bytes);
  for (Index i = 0; i < move.count; ++i, out += form.frame_bytes()) {
    reader.read(move.first_image + i, 1, image.data());
    for (Index j = 0; j < form.frame_values(); ++j) {
      const double value = load_number(image.data(), type, j);
      if (form.type.bytes == 4) {
        reinterpret_cast<float*>(out)[j] = static_cast<float>(value);
      } else {
        reinterpret_cast<double*>(out)[j] = value;
      }
    }
  }
}

// `form` counts the frames of one plane.
void read_values(const SurveyedFile& file, const std::vector<Arrangement::Move>& moves, bool flipped,
                 const Frames& form, std::byte* array) {
  const auto reader = open_input(file.input);
  const Frames frames = reader->survey().frames;
  if (!frames.alike(file.contents.frames) || frames.count != file.contents.frames.count) {
    throw file.input.error("the file changed while it was read; try again");
  }
  for (const Arrangement::Move& move : moves) {
    std::byte* const out = array + (move.plane * form.count + move.first_frame) * form.frame_bytes();
    if (frames.type == form.type) {
      reader->read(move.first_image, move.count, out);
    } else {
      read_widened(*reader, move, frames.type, form, out);
    }
    for (Index i = 0; flipped && i < move.count; ++i) reverse_rows(out + i * form.frame_bytes(), form);
  }
}

}  // namespace

// The headers are read first, so that the values can go straight to their places in one array.
Cube read_inputs(std::string_view names, const std::stop_token& stop, const ReadOptions& options) {
  Origin origin = list_inputs(names);
  const std::vector<SurveyedFile> files = survey_files(origin, stop, options);
  collect_origin(files, origin);
  Frames form = common_form(files);
  const Arrangement arrangement = arrange(files, options.grouping);
  form.count = arrangement.frames;
  SharedMetadata shared = share_metadata(files, arrangement, origin);

  Shape shape;
  for (const Planes::Axis& axis : arrangement.planes.axes()) shape.push_back(axis.length);
  shape.insert(shape.end(), {form.count, form.rows, form.columns});
  if (form.channels > 1) shape.push_back(form.channels);
  Cube cube(form.type, shape);
  cube.planes = arrangement.planes;
  cube.metadata = std::move(shared.metadata);
  cube.origin = std::move(origin);

  // Each reader allocates its own buffers, so only a few run at once, to limit the memory used.
  constexpr Index most_readers = 4;
  const Index readers = std::min(most_readers, std::ssize(files));
  parallel_ranges(readers, 1, [&](Index begin, Index end) {
    for (Index i = begin * std::ssize(files) / readers; i < end * std::ssize(files) / readers; ++i) {
      read_values(files[i], arrangement.moves[i], shared.flipped[i], form, cube.values.data());
    }
  });
  return cube;
}

}  // namespace warpscope::stack
