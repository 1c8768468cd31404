#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == cudaSuccess)
#define CASE(name) {#name, name}

inline int failed_checks = 0;

inline void check(bool holds, const char* text, int line) {
  if (holds) return;
  std::printf("line %d is false: %s\n", line, text);
  ++failed_checks;
}

// Runs the cases that the arguments name.
inline int run_cases(int count, char** arguments, const std::map<std::string, void (*)()>& cases) {
  for (int i = 1; i < count; ++i) cases.at(arguments[i])();
  return failed_checks;
}
