#include "core/files/output_file.hpp"
#include "core/files/text_reader.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

std::string read_all(const std::string& path) {
  TextReader reader(path);
  std::string text;
  while (reader.peek() != TextReader::end_of_file) text += static_cast<char>(reader.get());
  return text;
}

TEST(TextReader, EveryLineEndReadsAlikeWhereverTheBufferEnds) {
  const Folder folder;
  EXPECT_EQ(read_all(folder.add("mixed", "\xEF\xBB\xBFx\r\ny\rz\n\r\r\n")), "x\ny\nz\n\n\n");
  const std::string start(65535, 'a');
  EXPECT_EQ(read_all(folder.add("split", start + "\r\nb")), start + "\nb");
}

TEST(TextReader, SaysWhyItCannotRead) {
  const Folder folder;
  EXPECT_THAT([&] { read_all(folder / "absent"); }, refuses_with("absent: cannot read it: No such file"));
  EXPECT_THAT([&] { read_all(folder.path()); }, refuses_with("Is a directory"));
  const std::string packed = read_file(source_folder() / "tests/workloads/life/cases/rle-gzip.rle.gz");
  EXPECT_THAT([&] { read_all(folder.add("cut.gz", packed.substr(0, packed.size() - 12))); }, refuses_with("cut short"));
}

TEST(OutputFile, TheOldFileStaysUntilTheNewOneIsWhole) {
  const Folder folder;
  const std::string path = folder.add("board", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  std::filesystem::create_symlink(path, folder / "link");
  OutputFile file(folder / "link");
  file.write("new");
  file.commit();
  EXPECT_EQ(read_file(path), "new");
}

TEST(OutputFile, AFailedWriteIsAnError) {
  const Folder folder;
  EXPECT_THAT([&] { require_writable(folder / "no/such/file"); }, refuses_with<MachineError>("No such file"));
  EXPECT_THAT([&] { require_writable(folder.path()); }, refuses_with<MachineError>("Is a directory"));
  OutputFile full("/dev/full");
  full.write("x");
  EXPECT_THAT([&] { full.commit(); }, refuses_with<MachineError>("No space left"));
}

}  // namespace
}  // namespace warpscope::test
