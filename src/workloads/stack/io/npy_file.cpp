#include <fmt/format.h>

#include <algorithm>

#include "core/files/npy.hpp"
#include "core/files/output_file.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

constexpr Index npy_piece_values = 1 << 20;

// Puts values that come in Fortran order into their places in C order.
class Transposer {
 public:
  explicit Transposer(const Shape& shape) : shape_(shape), index_(shape.size()) {
    for (int axis = 0; axis < std::ssize(shape); ++axis) strides_.push_back(layout_of(shape, axis).stride);
  }

  template <class T>
  void put(const T* values, Index count, T* array) {
    for (Index i = 0; i < count; ++i) {
      array[offset_] = values[i];
      for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        offset_ += strides_[axis];
        if (++index_[axis] < shape_[axis]) break;
        offset_ -= shape_[axis] * strides_[axis];
        index_[axis] = 0;
      }
    }
  }

 private:
  Shape shape_;
  Shape index_;
  Shape strides_;
  Index offset_ = 0;
};

// An npy header has no place for a remark that every reader accepts, but it may end in any number of spaces. So a
// result is marked by where its values begin: NumPy never pads a header so far.
constexpr Index unmarked_offset = 1024;
constexpr Index offset_step = 64;
constexpr int last_marked_generation = 7;

class NpyReader final : public FrameReader {
 public:
  explicit NpyReader(const InputFile& input) : input_(input), header_(read_npy_header(input.path)) {}

  int generation() override {
    const Index steps = (header_.data_offset - unmarked_offset) / offset_step;
    return steps > 0 && steps <= last_marked_generation ? static_cast<int>(steps) : 0;
  }

  Contents survey() override {
    if (std::ranges::find(all_types(), header_.type) == all_types().end()) {
      throw input_.error(fmt::format("{} values cannot be stacked; save float32, float64 or integers of up to 32 bits",
                                     name_of(header_.type)));
    }
    frames_ = input_.frames_of(header_.type, header_.shape);
    Contents contents(frames_);
    if (header_.shape.size() == 3 && frames_.channels > 1)
      contents.origin.notes.emplace_back("the last axis is taken as colour");
    return contents;
  }

  void read(Index first, Index count, std::byte* out) override {
    if (!header_.fortran_order || count == frames_.count) {
      read_elements(first * frames_.frame_values(), count * frames_.frame_values(), out);
      return;
    }
    // In Fortran order, each image is spread over the whole file.
    if (whole_.bytes() == 0) {
      whole_ = Memory(Where::host, frames_.count * frames_.frame_bytes());
      read_elements(0, header_.count(), whole_.data());
    }
    std::copy_n(whole_.data() + first * frames_.frame_bytes(), count * frames_.frame_bytes(), out);
  }

 private:
  void read_elements(Index first, Index count, std::byte* out) {
    const ElementType type = header_.type;
    Transposer transposer(header_.shape);
    const Memory piece(Where::host, header_.fortran_order ? npy_piece_values * type.bytes : 0);
    for (Index done = 0; done < count; done += npy_piece_values) {
      input_.check_stop();
      const Index length = std::min(npy_piece_values, count - done);
      read_npy_elements(input_.path, header_, first + done, length,
                        header_.fortran_order ? piece.data() : out + done * type.bytes);
      if (!header_.fortran_order) continue;
      with_type(type, [&]<class T>(T) { transposer.put(piece.data<T>(), length, reinterpret_cast<T*>(out)); });
    }
  }

  InputFile input_;
  NpyHeader header_;
  Frames frames_;
  Memory whole_;
};

std::string marked_header(const Result& result) {
  constexpr std::size_t length_at = 8;  // the two bytes that give the length of the text after them
  std::string header = npy_header(result.type, result.shape);
  header.back() = ' ';
  header.resize(unmarked_offset + offset_step * std::min(result.generation, last_marked_generation), ' ');
  header.back() = '\n';
  const std::size_t length = header.size() - length_at - 2;
  header[length_at] = static_cast<char>(length & 255);
  header[length_at + 1] = static_cast<char>(length >> 8);
  return header;
}

}  // namespace

std::unique_ptr<FrameReader> open_npy(const InputFile& input) { return std::make_unique<NpyReader>(input); }

void write_npy(const Result& result, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write(marked_header(result));
  result.for_each_piece(0, count_of(result.shape),
                        [&](std::span<char> piece) { file.write({piece.data(), piece.size()}); });
  file.commit();
}

}  // namespace warpscope::stack
