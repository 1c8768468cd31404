#include "workloads/stack/parameters.hpp"

#include "workloads/stack/model/generate.hpp"
#include "workloads/stack/model/operation_text.hpp"
#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {
namespace {

std::vector<std::string> type_names() {
  std::vector<std::string> names;
  for (const ElementType type : all_types()) names.push_back(name_of(type));
  return names;
}

}  // namespace

const std::vector<Parameter>& parameters() {
  using Role = Parameter::Role;
  static const std::vector<Parameter> all = {
      {.name = "input",
       .label = "File",
       .help = "The frames, in order: npy, TIFF, FITS or PNG files, or folders of them",
       .initial = "",
       .role = Role::input,
       .separator = '\n'},
      {.name = "op",
       .label = "Combine",
       .help = "What becomes of each column: " + std::string(operation_list),
       .initial = "median",
       .role = Role::live,
       .suggestions = {"sort\tAll the values, in order", "median\tThe middle value", "mean\tRejects nothing",
                       "rank:0\tOne place of the sorted column", "percentile:90\tBetween two places",
                       "trimmed:0.2\tThe mean without both ends", "robust:3\tThe mean without outliers",
                       "clipped:2\tAstropy's clipping, for many frames", "min\tThe lowest value",
                       "max\tThe highest value", "sum\tThe total", "std\tThe standard deviation"}},
      {.name = "axis",
       .label = "Axis",
       .help = "Which of frames, rows and columns is z; -1 is the last. A generated stack is stored with z there",
       .initial = std::int64_t{0},
       .choices = {"0", "1", "2", "-1"}},
      {.name = "planes",
       .label = "Planes",
       .help = "What the images in one file are. auto goes by its header, frames stacks them all together, and apart "
               "takes each file as one frame",
       .initial = "auto",
       .choices = {"auto", "frames", "apart"}},
      {.name = "masters",
       .label = "Masters",
       .help = "What becomes of Stack's own earlier results when they are among other frames",
       .initial = "skip",
       .choices = {"skip", "include"}},
      {.name = "generate",
       .label = "Generate",
       .help = "A stack in place of files: a sky with faults, plain noise, or awkward values such as NaN and ties",
       .initial = "sky",
       .choices = {"sky", "noise", "awkward"}},
      {.name = "size",
       .label = "Size",
       .help = "The size of a generated frame",
       .initial = Size{1000, 1000},
       .min = 1,
       .max = 1 << 20,
       .unit = "pixels"},
      {.name = "depth",
       .label = "Depth",
       .help = "How many frames to generate",
       .initial = std::int64_t{5},
       .min = 1,
       .max = deepest_column,
       .unit = "frames",
       .suggestions = {"3", "5", "7", "16", "32", "100", "256"}},
      {.name = "type",
       .label = "Type",
       .help = "The type of generated values",
       .initial = "float32",
       .choices = type_names()},
      {.name = "seed",
       .label = "Seed",
       .help = "Chooses the generated values",
       .initial = std::int64_t{1},
       .min = 0,
       .max = std::numeric_limits<std::int64_t>::max()},
  };
  return all;
}

}  // namespace warpscope::stack
