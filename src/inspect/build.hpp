#pragma once

#include <stop_token>
#include <string>

#include "inspect/diagnostics.hpp"
#include "inspect/program.hpp"
#include "inspect/toolchain.hpp"
#include "inspect/user_files.hpp"
#include "user_code/compile/build_folder.hpp"

namespace warpscope::inspect {

// A program, compiled and linked with our runtime. Its files last as long as this object.
class Build {
 public:
  // Throws BadInput if a source cannot be read, and Cancelled. A compile error is no exception.
  Build(const Program& program, const Toolchain& toolchain, const Options& options, const std::stop_token& stop);

  user_code::BuildFolder folder;
  UserFiles files;
  Diagnostics diagnostics;
  std::string name;        // the program's argv[0]: "./add" for add.cu
  std::string executable;  // empty if it could not be built
};

}  // namespace warpscope::inspect
