#include "core/files/npy.hpp"

#include <array>

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;
using Kind = ElementType::Kind;

std::string npy_file(const std::string& dictionary, const std::string& data = {}, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dictionary.size() & 255);
  length[1] = static_cast<char>(dictionary.size() >> 8);
  return "\x93NUMPY" + std::string{version, 0} + length + dictionary + data;
}

std::string dictionary(const std::string& type, const std::string& shape) {
  return "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
}

class Npy : public ::testing::Test {
 protected:
  [[nodiscard]] NpyHeader read(const std::string& bytes) const { return read_npy_header(folder.add("a.npy", bytes)); }

  void expect_refusal(const std::string& bytes, const std::string& words) const {
    EXPECT_THAT([&] { return read(bytes); }, ::testing::AllOf(refuses_with("a.npy: "), refuses_with(words)));
  }

  Folder folder;
};

TEST_F(Npy, WritesTheHeaderThatNumPyWrites) {
  const std::string text = "{'descr': '<f4', 'fortran_order': False, 'shape': (5, 3), }";
  EXPECT_EQ(npy_header({Kind::real, 4}, {5, 3}), npy_file(text + std::string(117 - text.size(), ' ') + "\n"));
  EXPECT_NE(npy_header({Kind::unsigned_integer, 1}, {7}).find("'|u1', 'fortran_order': False, 'shape': (7,)"),
            std::string::npos);
}

TEST_F(Npy, ReadsBackEveryTypeAndShape) {
  const std::map<std::string, ElementType> types{{"bool", {Kind::boolean, 1}},
                                                 {"int64", {Kind::integer, 8}},
                                                 {"uint16", {Kind::unsigned_integer, 2}},
                                                 {"float16", {Kind::real, 2}},
                                                 {"complex128", {Kind::complex, 16}}};
  for (const auto& [name, type] : types) {
    for (const std::vector<std::int64_t>& shape : {std::vector<std::int64_t>{}, {6}, {0, 9}, {1, 2, 3}}) {
      const std::string head = npy_header(type, shape);
      const NpyHeader header = read(head + std::string(96, 'x'));
      EXPECT_EQ(name_of(header.type), name);
      EXPECT_EQ(header.shape, shape);
      EXPECT_EQ(header.data_offset, std::ssize(head));
    }
  }
}

TEST_F(Npy, ReadsOtherWritersHeaders) {
  const NpyHeader header =
      read(npy_file(R"({"shape":(2L,3L),"fortran_order":True,"descr":">i2"})", std::string(12, 'x'), 2));
  EXPECT_THAT(header.shape, ElementsAre(2, 3));
  EXPECT_TRUE(header.fortran_order && header.big_endian);
  EXPECT_EQ(header.type, (ElementType{Kind::integer, 2}));
}

TEST_F(Npy, SwapsEachPartOfABigEndianElement) {
  const std::string data("\0\0\0\0\0\0\0\0\x3f\x80\0\0\xc0\0\0\0", 16);
  const std::string path = folder.add("a.npy", npy_file(dictionary("'>c8'", "(2,)"), data));
  std::array<float, 2> parts{};
  read_npy_elements(path, read_npy_header(path), 1, 1, parts.data());
  EXPECT_THAT(parts, ElementsAre(1, -2));

  for (const auto& [width, swapped] : {std::pair{1, "abcdefgh"}, {2, "badcfehg"}, {4, "dcbahgfe"}, {8, "hgfedcba"}}) {
    std::string bytes = "abcdefgh";
    swap_bytes(bytes.data(), 8 / width, width);
    EXPECT_EQ(bytes, swapped);
  }
}

TEST_F(Npy, RefusesAFileCutAnywhere) {
  const std::string whole = npy_header({Kind::real, 4}, {2, 2}) + std::string(16, 'x');
  EXPECT_EQ(read(whole).count(), 4);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    expect_refusal(whole.substr(0, size), size < 6 ? "not an .npy file" : "cut off");
  }
}

TEST_F(Npy, RefusesWhatIsNoArrayOfNumbers) {
  expect_refusal(npy_file(dictionary("'|O'", "(1,)")), "'|O' are not numbers");
  expect_refusal(npy_file(dictionary("'<U8'", "(1,)")), "'<U8' are not numbers");
  expect_refusal(npy_file(dictionary("'<f3'", "(1,)")), "'<f3' are not numbers");
  expect_refusal(npy_file(dictionary("[('x', '<f4')]", "(1,)")), "records");
  expect_refusal(npy_file(dictionary("'<f4'", "(-1,)")), "damaged");
  expect_refusal(npy_file(dictionary("'<f4'", "(,)")), "damaged");
  expect_refusal(npy_file("{'descr': '<f4', 'shape': ()}"), "damaged");
  expect_refusal(npy_file(dictionary("'<f4'", "(4294967296, 4294967296, 0)")), "too large");
  expect_refusal(npy_file(dictionary("'<f4'", "(1000000, 1000000)")), "holds 0 of");
  expect_refusal(npy_file(dictionary("'<f4'", "()"), "xxxx", 4), "version 4");
  expect_refusal(std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12), "over 1 MiB");
  EXPECT_THAT([&] { return read_npy_header(folder / "absent.npy"); }, refuses_with("No such file"));
  EXPECT_THAT([&] { return read_npy_header(folder.path()); }, refuses_with("not a plain file"));
}

TEST_F(Npy, IsKnownByItsFirstBytes) {
  EXPECT_TRUE(is_npy(folder.add("a.dat", npy_header({}, {}))));
  EXPECT_FALSE(is_npy(folder.add("a.npy", "x,y\n")));
  EXPECT_FALSE(is_npy(folder / "absent.npy"));
}

}  // namespace
}  // namespace warpscope::test
