#include "workloads/stack/outputs.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "workloads/stack/io/formats.hpp"
#include "workloads/stack/io/listing.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace {

// Whether the file that is now at `path` seems to be one more of the frames. `stack --out frames/*.fits`, with the
// output's name forgotten, makes the first frame the output and the others the inputs.
bool seems_a_frame(const StackProblem& problem, const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code absent;
  std::vector<fs::path> named = paths_in(problem.settings.text("input"));
  std::erase_if(named, [&](const fs::path& input) { return !fs::is_regular_file(input, absent); });
  if (named.empty() || !fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) return false;

  const auto folder_of = [](const fs::path& file) { return fs::absolute(file).parent_path(); };
  const bool beside = std::ranges::any_of(
      named, [&](const fs::path& input) { return fs::equivalent(folder_of(input), folder_of(path), absent); });
  const Format* format = format_by_signature(path);
  if (format == nullptr) return beside && format_named(path) == nullptr;

  const Cube& cube = *problem.cube;
  const bool same_format = std::ranges::any_of(named, [&](const fs::path& input) {
    const Format* other = format_to_read(input);
    return other != nullptr && other->open == format->open;
  });
  const InputFile input{.path = path, .alone = cube.origin.files.size() == 1};
  try {
    const auto reader = format->open(input);
    if (reader->generation() > cube.origin.generation) return false;
    const Frames frames = reader->survey().frames;
    const std::size_t first = cube.planes.axes().size();
    // A single image is no companion of one file that holds a whole stack.
    if (input.alone && cube.shape[first] > 1 && frames.count == 1) return false;
    const bool same_size = frames.rows == cube.shape[first + 1] && frames.columns == cube.shape[first + 2];
    return same_format ? beside || same_size : beside && same_size;
  } catch (const BadInput&) {
    return same_format && beside;
  }
}

void check_output_name(const std::filesystem::path& path) { static_cast<void>(format_to_write(path)); }

void check_format(const Result& result, const std::filesystem::path& path) {
  if (const Format& format = format_to_write(path); format.check != nullptr) format.check(result, path);
}

void check_output(const Problem& problem, const std::filesystem::path& path) {
  check_format(Result(as_stack(problem)), path);
  if (!seems_a_frame(as_stack(problem), path)) return;
  throw BadInput(path.string() +
                 ": this seems to be one of the frames, and the result would destroy it; give the result a "
                 "name of its own after --out, or delete this file first");
}

void save_result(const Problem& problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const StackRun& source = as_stack(run);
  if (run.step() == 0) throw BadInput("the result is not complete yet; let it run, and then save it");
  Result result(as_stack(problem));
  check_format(result, path);
  result.fetch = [&](Index first, Index count, void* out) {
    const Index bytes = result.type.bytes;
    context.copy(source.arrays_where(), out, static_cast<const std::byte*>(source.result().values) + first * bytes,
                 count * bytes);
    context.finish(source.arrays_where());
  };
  format_to_write(path).write(result, path);
}

}  // namespace

std::vector<Output> outputs() {
  return {{.check_name = check_output_name, .save = save_result, .check_result = check_output}};
}

}  // namespace warpscope::stack
