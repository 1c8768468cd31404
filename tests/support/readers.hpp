#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// Every way that a user's bytes get into the program, for the property tests and the fuzzer alike.
namespace warpscope::test {

struct Reader {
  std::string name;
  std::string file;  // a name to save the bytes under
  // Valid inputs, and the inputs in tests/fuzz/corpus/NAME, where the fuzzer's findings are kept.
  std::vector<std::string> samples;
  // It may throw BadInput or MachineError, and nothing else.
  std::function<void(const std::filesystem::path&)> read;
};

std::vector<Reader> all_readers(const std::filesystem::path& checkout);

}  // namespace warpscope::test
