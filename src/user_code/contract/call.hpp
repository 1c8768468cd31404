#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/element_type.hpp"

// The arguments of one call of a user's kernel, in a form that code which does not know the signature can pass around.
// Every signature has its arrays first, and then its numbers. For `scale(const float* in, float* out, int count)`:
//
//   const Shape shape{.width = count};
//   const Call call{.arrays = {input_of("in", values, shape), output_of<float>("out", shape)},
//                   .numbers = words_of(static_cast<int>(count))};
namespace warpscope::user_code {

// Kernel arguments, in order, as one 64-bit word each. A word holds an address, or a number in its lowest bytes.
using Words = std::vector<std::uint64_t>;

// Packs numbers into words. The bytes are copied with no conversion, so each number must have its parameter's type.
template <class... Number>
Words words_of(Number... numbers) {
  const auto word_of = [](auto number) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const void*>(&number), sizeof number);
    return word;
  };
  return {word_of(numbers)...};
}

// Unpacks one argument.
template <class T>
T from_word(std::uint64_t word) {
  T value;
  std::memcpy(static_cast<void*>(&value), &word, sizeof value);  // NOLINT(bugprone-sizeof-expression): may be a pointer
  return value;
}

// The arguments as cudaLaunchKernel takes them.
inline std::vector<void*> pointers_to(Words& words) {
  std::vector<void*> pointers;
  pointers.reserve(words.size());
  for (std::uint64_t& word : words) pointers.push_back(&word);
  return pointers;
}

// Calls a host function that has a kernel's signature, unpacking one word for each of its parameters.
template <class... Parameter>
void call_with(void (*function)(Parameter...), const Words& words) {
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    function(from_word<Parameter>(words.at(index))...);
  }(std::index_sequence_for<Parameter...>{});
}

// The layout of an array: `depth` planes of `height` rows, each of `width` elements. A plain list is a single row.
struct Shape {
  std::int64_t width = 0;
  std::int64_t height = 1;
  std::int64_t depth = 1;
  int parts = 1;             // numbers in an element: 3 for a float3
  std::int64_t padding = 0;  // unused bytes after each row, as in pitched memory

  [[nodiscard]] std::int64_t rows() const { return height * depth; }
};

// An array argument. Its data is on the host, and is copied to the device for an input, or back for an output. Make one
// with array_at(), input_of() or output_of().
struct Array {
  std::string name;  // the parameter's name, which messages show to the user
  ElementType type;  // u8, i32 or f32
  Shape shape;
  bool output = false;
  std::byte* data = nullptr;
  std::shared_ptr<void> owner;  // keeps `data` alive; null if the caller owns the memory
  // A number in an output is right if |found - expected| <= tolerance + relative_tolerance * |expected|.
  double tolerance = 0;
  double relative_tolerance = 0;

  [[nodiscard]] std::int64_t element_bytes() const { return std::int64_t{type.bytes} * shape.parts; }
  [[nodiscard]] std::int64_t row_bytes() const { return shape.width * element_bytes(); }
  [[nodiscard]] std::int64_t pitch() const { return row_bytes() + shape.padding; }
  [[nodiscard]] std::int64_t bytes() const { return pitch() * shape.rows(); }

  template <class T>
  [[nodiscard]] const T* as() const {
    return reinterpret_cast<const T*>(data);
  }
};

// An array in the caller's memory, which must outlive it. The array is an input if T is const, and otherwise an output.
// T is float, int or a byte.
template <class T>
Array array_at(std::string name, T* data, Shape shape) {
  using Number = std::remove_const_t<T>;
  constexpr ElementType whole = sizeof(T) == 1 ? ElementType::u8() : ElementType::i32();
  return {std::move(name), std::is_same_v<Number, float> ? ElementType::f32() : whole, shape, !std::is_const_v<T>,
          reinterpret_cast<std::byte*>(const_cast<Number*>(data))};
}

// An input array that owns its values.
template <class T>
Array input_of(std::string name, std::vector<T> values, Shape shape) {
  const auto kept = std::make_shared<std::vector<T>>(std::move(values));
  Array array = array_at(std::move(name), std::as_const(*kept).data(), shape);
  array.owner = kept;
  return array;
}

// An output array that owns its memory. With no tolerances, the kernel's result must be exact.
template <class T>
Array output_of(std::string name, Shape shape, double tolerance = 0, double relative_tolerance = 0) {
  Array array = input_of(std::move(name),
                         std::vector<T>((shape.width * shape.parts + shape.padding / sizeof(T)) * shape.rows()), shape);
  array.output = true;
  array.tolerance = tolerance;
  array.relative_tolerance = relative_tolerance;
  return array;
}

// All the arguments of one call, each list in the order of the kernel's parameters.
struct Call {
  std::vector<Array> arrays;
  Words numbers;
};

}  // namespace warpscope::user_code
