#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/element_type.hpp"

namespace warpscope {

// NumPy's name for the type, such as "uint16" or "complex64".
std::string name_of(ElementType type);

// What the header of a NumPy .npy file says about the array that follows it.
struct NpyHeader {
  static constexpr int most_axes = 64;
  static constexpr std::int64_t longest = 1 << 20;  // the limit on the header's text, in bytes

  ElementType type;
  bool big_endian = false;
  bool fortran_order = false;       // the first axis varies fastest
  std::vector<std::int64_t> shape;  // empty for a single number. An axis may have length 0
  std::int64_t data_offset = 0;

  [[nodiscard]] std::int64_t count() const;
};

// Whether the file begins as an .npy file does. False if it cannot be read.
bool is_npy(const std::filesystem::path& path);

// Reads the header of format versions 1 to 3, and checks that the file holds all the data that the header declares.
// Throws BadInput, naming the file, if the file is damaged or its elements are not numbers.
NpyHeader read_npy_header(const std::filesystem::path& path);

// Reads `count` elements from element `first` on, in the file's order, and puts them into this machine's byte order.
void read_npy_elements(const std::filesystem::path& path, const NpyHeader& header, std::int64_t first,
                       std::int64_t count, void* out);

// The bytes to write before the elements, which follow in C order and this machine's byte order.
std::string npy_header(ElementType type, const std::vector<std::int64_t>& shape);

// Reverses the byte order of each of `count` words, which are `word_bytes` bytes long.
void swap_bytes(void* words, std::int64_t count, int word_bytes);

}  // namespace warpscope
