#pragma once

#include <array>
#include <map>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpscope::ptx {

// Reads .loc and .file directives, from after their first word, into a module's locations and files.
class SourceLineReader {
 public:
  SourceLineReader(Lexer& lexer, Module& module) : lexer_(lexer), module_(module) {}

  // Returns an index in Module::locations. Equal locations share one.
  int read_location();
  void read_file();
  // Throws if a location is in a file that was never named. It can only tell at the end, where nvcc lists the files.
  void finish() const;

 private:
  using Position = std::array<int, 3>;  // file, line and column

  struct File {
    int index = 0;
    int first_use = 0;  // a line of the PTX
    bool is_named = false;
  };

  File& read_file_number();
  Position read_position();
  int index_of(const Position& position, int inlined_at);

  Lexer& lexer_;
  Module& module_;
  std::map<int, File> files_;  // by their numbers in the PTX
  std::map<std::pair<Position, int>, int> locations_;
  std::map<Position, int> latest_;
};

}  // namespace warpscope::ptx
