// Lets one program hold many cases, so that the tests need few builds. `PROGRAM NAME` runs a case, and
// `PROGRAM NAME wrong` runs it with its fault. The status is 0 if the case found its own result right.
#pragma once

#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <vector>

struct Case {
  const char* name;
  bool (*right)();
  bool (*wrong)() = nullptr;
};

// clang-format off
#define CASE(name) Case{#name, name}
#define TWINS(name) Case{#name, name<false>, name<true>}
// clang-format on

inline int run_case(int count, char** words, std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    if (count < 2 || std::strcmp(each.name, words[1]) != 0) continue;
    const bool passed = count > 2 ? each.wrong() : each.right();
    return passed && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
  }
  std::puts("There is no such case.");
  return 2;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* array = nullptr;
  cudaMalloc(&array, values.size() * sizeof(T));
  cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

template <class T>
T* filled(int count, T value) {
  return on_device(std::vector<T>(count, value));
}

// 0, 1, 2 and so on.
template <class T = int>
T* counting(int count) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(i);
  return on_device(values);
}

template <class T>
T element(const T* array, int index = 0) {
  T value{};
  cudaMemcpy(&value, array + index, sizeof(T), cudaMemcpyDeviceToHost);
  return value;
}

// Whether array[i] is expected(i) for each i.
template <class T, class Expected>
bool holds(const T* array, int count, Expected expected) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i) {
    if (values[i] != static_cast<T>(expected(i))) return false;
  }
  return true;
}
