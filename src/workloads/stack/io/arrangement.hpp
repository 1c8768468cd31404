#pragma once

#include "workloads/stack/io/frame_reader.hpp"

namespace warpscope::stack {

struct SurveyedFile {
  InputFile input;
  Contents contents;
};

// Where the images of all the files go in one array of planes × frames × rows × columns.
struct Arrangement {
  // Images that are consecutive both in their file and in the array.
  struct Move {
    Index first_image = 0;
    Index count = 0;
    Index plane = 0;
    Index first_frame = 0;
  };

  Planes planes;
  Index frames = 0;                      // in each plane
  std::vector<std::vector<Move>> moves;  // for each file
  // For each file, the index among the planes' positions of each of its own, or -1 if it has no image of that one.
  std::vector<std::vector<Index>> positions;
  std::vector<Index> channels;  // the files' number for each of the planes' channels
};

// Throws BadInput unless every plane gets the same number of frames.
Arrangement arrange(const std::vector<SurveyedFile>& files, Grouping grouping);

}  // namespace warpscope::stack
