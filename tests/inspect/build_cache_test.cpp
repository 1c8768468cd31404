#include "inspect/build_cache.hpp"

#include <fstream>
#include <thread>

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

class InspectCache : public ::testing::Test {
 protected:
  InspectCache() {
    for (const char* name : {"first", "second", "second/parts"}) std::filesystem::create_directory(folder / name);
    files = {folder.add("main.cu", "source"), folder.add("second/parts/size.h", "header")};
  }

  [[nodiscard]] inspect::BuildCache::Recipe recipe(const std::string& name) const {
    return {name, {folder / "first", folder / "second"}};
  }
  void store(const std::string& name, const std::string& object) const {
    cache.store(recipe(name), files, std::filesystem::file_time_type::clock::now(), {object, "a warning"});
  }
  [[nodiscard]] std::string object(const std::string& name) const {
    return cache.find(recipe(name)).value_or(inspect::BuildCache::Entry{"none"}).object;
  }

  Folder folder;
  std::vector<std::string> files;
  inspect::BuildCache cache{folder / "cache", 3500};
};

TEST_F(InspectCache, FollowsTheContentOfEveryFile) {
  const std::string bytes("with\0zero", 9);
  store("a", bytes);
  EXPECT_EQ(object("a"), bytes);
  EXPECT_EQ(object("b"), "none");
  std::ofstream(files.back()) << "HEADER";
  EXPECT_EQ(object("a"), "none");
  std::ofstream(files.back()) << "header";
  std::ofstream(folder / "first/unrelated.h") << "text";
  EXPECT_EQ(object("a"), bytes);
}

TEST_F(InspectCache, MissesOnceAHeaderIsShadowed) {
  store("a", "object");
  for (const std::string& shadowing : {folder / "first/parts", folder / "parts"}) {
    std::filesystem::create_directory(shadowing);
    std::ofstream(shadowing + "/size.h") << "other";
    EXPECT_EQ(object("a"), "none") << shadowing;
    std::filesystem::remove_all(shadowing);
    EXPECT_EQ(object("a"), "object");
  }
}

TEST_F(InspectCache, KeepsNothingThatCouldGoStaleUnseen) {
  const auto before_the_edit = std::filesystem::last_write_time(files.front()) - std::chrono::seconds(1);
  cache.store(recipe("a"), files, before_the_edit, {"object"});
  EXPECT_EQ(object("a"), "none");
  std::ofstream(files.front()) << "#if __has_include(\"later.h\")";
  store("a", "object");
  EXPECT_EQ(object("a"), "none");
}

TEST_F(InspectCache, DropsWhatWasUsedLongestAgo) {
  const std::string large(1200, 'x');
  store("a", large);
  store("b", large);
  EXPECT_EQ(object("a"), large);
  store("c", large);
  EXPECT_EQ(object("b"), "none");
  EXPECT_EQ(object("a"), large);
  EXPECT_EQ(object("c"), large);
}

TEST_F(InspectCache, ADamagedOrUnwritableCacheOnlyMisses) {
  store("a", "object");
  for (const auto& entry : std::filesystem::directory_iterator(folder / "cache")) {
    if (entry.path().extension() == ".object") std::filesystem::resize_file(entry, entry.file_size() - 1);
  }
  EXPECT_EQ(object("a"), "none");
  store("a", "object");
  EXPECT_EQ(object("a"), "object");

  cache = inspect::BuildCache(files.front() + "/under a file");
  store("a", "object");
  EXPECT_EQ(object("a"), "none");
}

TEST_F(InspectCache, AReaderNeverSeesHalfOfWhatIsBeingStored) {
  store("a", "object");
  const std::jthread writer([&] {
    for (int i = 0; i < 30; ++i) store("a", "object");
  });
  for (int i = 0; i < 300; ++i) ASSERT_EQ(object("a"), "object");
}

}  // namespace
}  // namespace warpscope::test
