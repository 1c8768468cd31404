#pragma once

#include <filesystem>
#include <stop_token>
#include <string_view>

#include "core/error.hpp"
#include "workloads/stack/model/cube.hpp"

// What the reader of a file format is given, and what it must provide.
namespace warpscope::stack {

constexpr Index most_channels = 64;
constexpr Index most_planes = 1 << 20;
constexpr Index longest_axis = (Index{1} << 31) - 1;

// What the images of one file are to each other: the values of --planes.
enum class Grouping {
  automatic,  // as the header says
  frames,     // they are all frames of one plane
  apart,      // they are the planes of one frame
};

// The type, number and size of some images.
struct Frames {
  ElementType type;
  Index count = 1;
  Index rows = 0;
  Index columns = 0;
  Index channels = 1;

  [[nodiscard]] Index frame_values() const { return rows * columns * channels; }
  [[nodiscard]] Index frame_bytes() const { return frame_values() * type.bytes; }
  [[nodiscard]] bool alike(const Frames& other) const {
    return type == other.type && rows == other.rows && columns == other.columns && channels == other.channels;
  }
  [[nodiscard]] std::string describe() const;  // "640×480 uint8 with 3 channels"
};

// Images that follow each other in a file, and differ only in z.
struct Series {
  Index position = 0;  // an index into the file's Metadata::positions
  Index time = 0;
  Index channel = 0;
  Index first_slice = 0;
  Index count = 1;
};

// An axis of a file's array, other than rows and columns.
struct FileAxis {
  enum class Role { slice, time, channel };
  Role role;
  Index length;
};

// Where each image of an array belongs.
class ImageOrder {
 public:
  // The axes are in C order. If there is no z, time takes its place.
  explicit ImageOrder(std::vector<FileAxis> axes);

  // The number of images, which is 2^62 at most.
  [[nodiscard]] Index count() const;
  [[nodiscard]] Series place_of(Index image, Index position) const;
  // Adds all the images to `series`.
  void append_to(std::vector<Series>& series, Index position) const;

 private:
  std::vector<FileAxis> axes_;
};

// What a file's header says that it holds.
struct Contents {
  Frames frames;
  ElementType unmasked_type;   // the type that the frames would have if no mask put NaN into them
  std::vector<Series> series;  // every image, in the order in which FrameReader::read() numbers them
  Metadata metadata;
  Origin origin;  // its files are any others that had to be read

  // Contents whose images are all frames of one plane.
  explicit Contents(const Frames& all = {}) : frames(all), unmasked_type(all.type), series{{.count = all.count}} {}
};

// A file that is being read.
struct InputFile {
  std::filesystem::path path;
  std::stop_token stop;
  Grouping grouping = Grouping::automatic;
  bool alone = true;  // it is the only input

  // Whether an axis that no header explains is kept apart, if it could be either frames or colours or chips. A lone
  // file must hold the frames, whereas each of several files is taken to be one frame.
  [[nodiscard]] bool is_one_frame() const {
    return grouping == Grouping::automatic ? !alone : grouping == Grouping::apart;
  }

  [[nodiscard]] BadInput error(std::string_view cause) const;
  [[nodiscard]] BadInput cut_off(std::string_view detail) const;
  void check_stop() const;
  // Interprets an array's shape, of two to four axes, as frames. Throws BadInput if the array is empty or far too
  // large.
  [[nodiscard]] Frames frames_of(ElementType type, const Shape& shape) const;
};

// An open file. Its functions throw BadInput, naming the file.
class FrameReader {
 public:
  FrameReader() = default;
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  // As in Origin. It is above 0 if Stack wrote the file.
  virtual int generation() = 0;
  virtual Contents survey() = 0;
  // Writes `count` images, from number `first` on, to `out` in C order. survey() must have been called.
  virtual void read(Index first, Index count, std::byte* out) = 0;
};

}  // namespace warpscope::stack
