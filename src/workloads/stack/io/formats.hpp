#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "core/error.hpp"
#include "workloads/stack/model/cube.hpp"

// The file formats, as one table.
namespace warpscope::stack {

constexpr Index most_channels = 64;
constexpr Index longest_axis = (Index{1} << 31) - 1;

// What one file holds.
struct Frames {
  ElementType type;
  Index count = 1;
  Index rows = 0;
  Index columns = 0;
  Index channels = 1;
  std::string warning;

  [[nodiscard]] Index frame_values() const { return rows * columns * channels; }
  [[nodiscard]] Index frame_bytes() const { return frame_values() * type.bytes; }
  [[nodiscard]] bool alike(const Frames& other) const {
    return type == other.type && rows == other.rows && columns == other.columns && channels == other.channels;
  }
  [[nodiscard]] std::string describe() const;  // "640×480 uint8 with 3 channels"
};

// A file that is being read.
struct Source {
  std::filesystem::path path;
  std::stop_token stop;
  // Told what the file holds, it says where the values go, in C order. Null means that they are not wanted.
  std::function<std::byte*(const Frames&)> place;

  [[nodiscard]] BadInput error(std::string_view cause) const;
  [[nodiscard]] BadInput cut_off(std::string_view detail) const;
  void check_stop() const;
  // From the two to four lengths of an array. Refuses an empty or an absurd one.
  [[nodiscard]] Frames frames_of(ElementType type, const Shape& shape) const;
};

// An array to write, which may be on the device.
struct Result {
  ElementType type;
  Shape shape;
  Index channels = 1;  // the last axis, if there is more than one
  ElementType input_type;
  std::string operation;
  std::function<void(Index first, Index count, void* out)> fetch;

  // As pictures: the last two axes before the channels, for each index of any axis before them.
  [[nodiscard]] Frames frames() const;
  // Calls `take` with the bytes of all the values, a few megabytes at a time. It may change them.
  void for_each_piece(const std::function<void(std::span<char>)>& take) const;
};

struct Format {
  std::vector<std::string> extensions;
  std::vector<std::string_view> signatures;  // the ways that such a file begins
  void (*read)(const Source&) = nullptr;
  void (*write)(const Result&, const std::filesystem::path&) = nullptr;
};

const std::vector<Format>& formats();
// By the file's first bytes, or failing that by its name. Null if it is not an image that we read.
const Format* format_to_read(const std::filesystem::path& path);
// By the name. Throws BadInput if it names none.
const Format& format_to_write(const std::filesystem::path& path);

void read_npy(const Source& source);
void read_tiff(const Source& source);
void read_fits(const Source& source);
void read_png(const Source& source);
void write_npy(const Result& result, const std::filesystem::path& path);
void write_tiff(const Result& result, const std::filesystem::path& path);
void write_fits(const Result& result, const std::filesystem::path& path);
void write_png(const Result& result, const std::filesystem::path& path);

}  // namespace warpscope::stack
