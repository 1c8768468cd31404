#include <fmt/format.h>

#include <algorithm>

#include "core/files/npy.hpp"
#include "core/files/output_file.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

constexpr Index piece_values = 1 << 20;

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

}  // namespace

void read_npy(const InputFile& input) {
  const NpyHeader header = read_npy_header(input.path);
  const ElementType type = header.type;
  if (std::ranges::find(all_types(), type) == all_types().end()) {
    throw input.error(fmt::format("{} values cannot be stacked; save float32, float64 or integers of up to 32 bits",
                                  name_of(header.type)));
  }
  std::byte* const array = input.destination(input.frames_of(type, header.shape));
  if (array == nullptr) return;

  Transposer transposer(header.shape);
  const Memory piece(Where::host, piece_values * type.bytes);
  for (Index first = 0; first < header.count(); first += piece_values) {
    input.check_stop();
    const Index count = std::min(piece_values, header.count() - first);
    read_npy_elements(input.path, header, first, count,
                      header.fortran_order ? piece.data() : array + first * type.bytes);
    if (!header.fortran_order) continue;
    with_type(type, [&]<class T>(T) { transposer.put(piece.data<T>(), count, reinterpret_cast<T*>(array)); });
  }
}

void write_npy(const Result& result, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write(npy_header(result.type, result.shape));
  result.for_each_piece([&](std::span<char> piece) { file.write({piece.data(), piece.size()}); });
  file.commit();
}

}  // namespace warpscope::stack
