// The installing that ./run does, with a script in place of micromamba.

#include "support/process.hpp"

namespace warpscope::test {
namespace {

Outcome install_with(const std::string& micromamba) {
  const Folder folder;
  std::filesystem::permissions(folder.add("micromamba", "#!/bin/bash\n" + micromamba), std::filesystem::perms::all);
  return Process(
             {"bash", "-ec",
              R"(PATH=$1:$PATH; source "$0/scripts/environment.sh"; make_environment "$0/environment.yml" "$1/env")",
              source_folder(), folder.path()})
      .wait();
}

TEST(Installing, AsksForNoParticularDriver) {
  EXPECT_EQ(install_with(R"([[ $CONDA_OVERRIDE_CUDA == 13.0 ]] && mkdir "${0%/*}/env")").status, 0);
}

// micromamba prints the reason on stdout, and not at all under --quiet.
TEST(Installing, AFailureShowsItsReason) {
  const Outcome outcome = install_with(R"([[ " $* " == *" --quiet "* ]] || echo "nothing provides glfw"; exit 1)");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("nothing provides glfw\nrun: micromamba could not install"));
}

TEST(Installing, AnotherProcessorIsRefusedInOneLine) {
  const Folder folder;
  std::filesystem::permissions(folder.add("uname", "#!/bin/sh\necho aarch64"), std::filesystem::perms::all);
  const Outcome outcome =
      Process({"bash", "-c", R"(PATH=$1:$PATH "$0/run" --version)", source_folder(), folder.path()}).wait();
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.err, "run: Warpscope needs an x86-64 processor, and this one is aarch64\n");
}

}  // namespace
}  // namespace warpscope::test
