#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "core/files/output_file.hpp"
#include "support/process.hpp"

namespace warpscope::test {
namespace {

std::ptrdiff_t files_in(const Folder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(Saving, AWriteThatFailsPartWayLeavesTheOldFileInEveryFormat) {
  struct Writer {
    std::string command;
    std::vector<const char*> names;
  };
  const std::string life = "life --size 200x200 --soup 0.5 --steps 0 ";
  const std::string genes = "genes builtin:teams --time 1 --runs 50 ";
  const std::string nearest = "nearest radial --grid 32x32 --shots 8 --readout 32 ";
  const std::vector<Writer> writers{
      {life + "--out", {"a.rle", "a.mc", "a.cells", "a.png"}},
      {life + "--screenshot", {"a.png"}},
      {"rays plate --freq 1GHz --theta 90 --phi 0:90:1 --out", {"a.csv"}},
      {"stack --generate noise --size 64x64 --op median --out", {"a.npy", "a.tif", "a.fits", "a.png"}},
      {genes + "--out", {"a.csv"}},
      {genes + "--courses", {"a.csv"}},
      {nearest + "--out", {"a.npy"}},
      {nearest + "--weights", {"a.csv"}},
      {"bench life --size 8x8 --steps 1 --impl cpu,reference --json --out", {"a.json"}}};
  for (const auto& [command, names] : writers) {
    for (const char* name : names) {
      // A file can grow to 1 KiB at most, as on a disk that fills up.
      const Folder folder;
      const Outcome outcome = Process({"bash", "-c", R"(trap '' XFSZ; ulimit -f 1; exec "$0" $1 "$2" >/dev/null)",
                                       program_path(), command, folder.add(name, "old")})
                                  .wait();
      SCOPED_TRACE(command + ' ' + name);
      EXPECT_EQ(outcome.status, 3);
      EXPECT_THAT(outcome.err, ::testing::HasSubstr(std::string(name) + ": cannot write it"));
      EXPECT_EQ(read_file(folder / name), "old");
      EXPECT_EQ(files_in(folder), 1);
    }
  }
}

TEST(SavingDeathTest, CtrlCLeavesTheOldFileAndNothingElse) {
  const Folder folder;
  const std::string path = folder.add("board", "old");
  const auto interrupted = [&] {
    OutputFile file(path);
    file.write(std::string(100'000, 'x'));
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  };
  EXPECT_EXIT(interrupted(), ::testing::KilledBySignal(SIGINT), "");
  EXPECT_EQ(read_file(path), "old");
  const int nameless = open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600);
  if (nameless < 0) {
    skip_or_fail("tmpfile", "this file system has no nameless files, so the temporary one stays");
    return;
  }
  close(nameless);
  EXPECT_EQ(files_in(folder), 1);
}

TEST(SavingDeathTest, AReadOnlyFolderIsFoundBeforeTheWorkThoughItsFileIsWritable) {
  using std::filesystem::perms;
  const Folder folder;
  const std::string path = folder.add("board", "old");
  std::filesystem::permissions(path, perms::all);
  std::filesystem::permissions(folder.path(), static_cast<perms>(0555));
  const auto as_a_user = [&] {
    constexpr uid_t nobody = 65534;
    if (getuid() == 0 && setuid(nobody) != 0) _exit(1);
    try {
      require_writable(path);
    } catch (const MachineError& error) {
      tell_user(error.what());
    }
    _exit(0);
  };
  EXPECT_EXIT(as_a_user(), ::testing::ExitedWithCode(0), "board: cannot write it: Permission denied");
  std::filesystem::permissions(folder.path(), perms::owner_all);
}

TEST(Saving, AReplacedFileKeepsItsPermissions) {
  const Folder folder;
  const std::string path = folder.add("board", "old");
  const auto mode = static_cast<std::filesystem::perms>(0640);
  std::filesystem::permissions(path, mode);
  OutputFile(path).commit();
  EXPECT_EQ(read_file(path), "");
  EXPECT_EQ(std::filesystem::status(path).permissions(), mode);
}

}  // namespace
}  // namespace warpscope::test
