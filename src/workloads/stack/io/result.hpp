#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "workloads/stack/io/frame_reader.hpp"
#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

// How a result's record of its making begins, in each format that has room for text.
constexpr std::string_view record_start = "warpscope stack --op ";

// A problem's result, as the writers of files see it.
struct Result {
  ElementType type;
  Shape shape;
  Planes planes;
  Frames frames;        // of one plane
  bool sorted = false;  // so it has an axis of frames, even if there is just one
  Metadata metadata;
  ElementType input_type;
  std::string operation;
  Index depth = 0;
  int generation = 1;
  // Copies a range of the values to the host, since they may be on the device.
  std::function<void(Index first, Index count, void* out)> fetch;

  // Fills in everything but `fetch`.
  explicit Result(const StackProblem& problem);

  // "warpscope stack --op median, 5 frames, generation 1"
  [[nodiscard]] std::string record() const;
  // Calls `take` with the bytes of a range of the values, a few megabytes at a time. The bytes are a copy, which `take`
  // may change.
  void for_each_piece(Index first, Index count, const std::function<void(std::span<char>)>& take) const;
};

// The generation in a text that record() made, or 0 for any other text.
int generation_in(std::string_view record);

}  // namespace warpscope::stack
