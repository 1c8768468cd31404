#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "core/error.hpp"
#include "workloads/stack/model/cube.hpp"

// The file formats that Stack reads and writes, and what their readers and writers are given.
namespace warpscope::stack {

constexpr Index most_channels = 64;
constexpr Index longest_axis = (Index{1} << 31) - 1;

// The type, number and size of the frames in one file.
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
struct InputFile {
  std::filesystem::path path;
  std::stop_token stop;
  // A reader calls this once it knows what the file holds, and writes the values, in C order, to the address that is
  // returned. A null address means that only the header was wanted.
  std::function<std::byte*(const Frames&)> destination;

  [[nodiscard]] BadInput error(std::string_view cause) const;
  [[nodiscard]] BadInput cut_off(std::string_view detail) const;
  void check_stop() const;
  // Interprets an array's shape, of two to four axes, as frames. Throws BadInput if the array is empty or far too
  // large.
  [[nodiscard]] Frames frames_of(ElementType type, const Shape& shape) const;
};

// An array to write to a file. It may be on the device, so `fetch` copies a range of its values to the host.
struct Result {
  ElementType type;
  Shape shape;
  Index channels = 1;  // if there are several, they are the last axis of the shape
  ElementType input_type;
  std::string operation;
  std::function<void(Index first, Index count, void* out)> fetch;

  // Interprets the shape as frames: the last two axes before the channels are the rows and the columns, and an axis
  // before them counts the frames.
  [[nodiscard]] Frames frames() const;
  // Calls `take` with the bytes of all the values, a few megabytes at a time. The bytes are a copy, which `take` may
  // change.
  void for_each_piece(const std::function<void(std::span<char>)>& take) const;
};

struct Format {
  std::vector<std::string> extensions;
  std::vector<std::string_view> signatures;  // the bytes that such a file may begin with
  void (*read)(const InputFile&) = nullptr;
  void (*write)(const Result&, const std::filesystem::path&) = nullptr;
};

const std::vector<Format>& formats();
// Chooses the format by the file's first bytes, or failing that by its name. Returns null if no format matches.
const Format* format_to_read(const std::filesystem::path& path);
// Chooses the format by the file's extension. Throws BadInput if that is not a format that can be written.
const Format& format_to_write(const std::filesystem::path& path);

void read_npy(const InputFile& input);
void read_tiff(const InputFile& input);
void read_fits(const InputFile& input);
void read_png(const InputFile& input);
void write_npy(const Result& result, const std::filesystem::path& path);
void write_tiff(const Result& result, const std::filesystem::path& path);
void write_fits(const Result& result, const std::filesystem::path& path);
void write_png(const Result& result, const std::filesystem::path& path);

}  // namespace warpscope::stack
