#include "workloads/nearest/io/sample_reader.hpp"

#include <complex>

#include "core/files/npy.hpp"
#include "support/fixtures.hpp"
#include "workloads/nearest/nearest.hpp"

namespace warpscope::test {
namespace {

using namespace nearest;
using ::testing::ElementsAre;
using Kind = ElementType::Kind;

template <class T>
std::string array_of(ElementType type, const std::vector<std::int64_t>& shape, const std::vector<T>& values) {
  return npy_header(type, shape) + std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

Trajectory trajectory_in(const std::string& name, const std::string& bytes, NumberedRow row = NumberedRow::unknown) {
  const Folder folder;
  return read_trajectory(folder.add(name, bytes), row);
}

Samples samples_in(const std::string& name, const std::string& bytes) { return trajectory_in(name, bytes).samples; }

auto reading(const std::string& name, const std::string& bytes) {
  return [=] { samples_in(name, bytes); };
}

TEST(NearestReader, ReadsEveryKindOfNumber) {
  const Samples wanted{{1, -2}, {3, 4}};
  EXPECT_EQ(samples_in("a.npy", array_of<std::int8_t>({Kind::integer, 1}, {2, 2}, {1, -2, 3, 4})), wanted);
  EXPECT_EQ(samples_in("a.npy", array_of<std::int64_t>({Kind::integer, 8}, {1, 2, 1, 2}, {1, -2, 3, 4})), wanted);
  EXPECT_EQ(samples_in("a.npy", array_of<std::uint16_t>({Kind::real, 2}, {2, 2}, {0x3c00, 0xc000, 0x4200, 0x4400})),
            wanted);
  EXPECT_EQ(samples_in("renamed.dat", array_of<double>({Kind::complex, 16}, {2}, {1, -2, 3, 4})), wanted);
  EXPECT_EQ(samples_in("a.npy", array_of<std::uint8_t>({Kind::unsigned_integer, 1}, {2}, {200, 1})),
            (Samples{{200, 1}}));
}

TEST(NearestReader, ReadsTablesAsSpreadsheetsSaveThem) {
  const Samples wanted{{1.5, -2}, {0.25, 4}};
  EXPECT_EQ(samples_in("a.csv", "Radial scan, day 2;;\r\n;;\r\nNr;KY (1/m);KX (1/m)\r\n1;-2;1,5\r\n2;4;0,25\r\n;;\r\n"),
            wanted);
  EXPECT_EQ(samples_in("a.csv", "x,y,kx,ky\n0,0,1.5,-2\n1,0,0.25,4\n"), wanted);
  EXPECT_EQ(samples_in("a.csv", "x,y,\n1.5,-2,7\n0.25,4,,note\n"), wanted);
  EXPECT_EQ(samples_in("a.txt", "# t kx ky\n0 1.5 -2\n1 0.25 4\n"), wanted);
}

TEST(NearestReader, RefusesWhatItWouldMisread) {
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {2, 3}, {1, 2, 3, 4, 5, 6})), refuses_with("(2,3)"));
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {4}, {1, 2, 3, 4})), refuses_with("(4,)"));
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {2, 2}, {1, 2, 3, HUGE_VALF})), refuses_with("sample 1 has an Inf"));
  EXPECT_THAT(reading("a.npy", array_of<char>({Kind::boolean, 1}, {2}, {0, 1})), refuses_with("its type is bool"));
  EXPECT_THAT(reading("a.csv", "1,2,3\n"), refuses_with("a.csv:1: this row has 3 columns"));
  EXPECT_THAT(reading("a.csv", "x,y\n1,5,2,5\n"), refuses_with("a.csv:2: this row has 4 columns"));
  EXPECT_THAT(reading("a.csv", "u,v\n1,2\n"), refuses_with("a.csv:1: the header 'u,v' does not name both"));
  EXPECT_THAT(reading("a.csv", "x,y\n"), refuses_with("no samples"));
  EXPECT_THAT(reading("a.csv", ""), refuses_with("no samples"));
}

TEST(NearestReader, ClaimsOnlyFilesThatClearlyHoldSamples) {
  const Folder folder;
  const NearestWorkload workload;
  const auto claims = [&](const char* name, const std::string& bytes) {
    return workload.recognises(folder.add(name, bytes));
  };
  EXPECT_TRUE(claims("a.npy", array_of<float>({}, {1, 2}, {1, 2})));
  EXPECT_TRUE(claims("a.csv", "t,kx,ky\n0,1,2\n"));
  EXPECT_TRUE(claims("a.txt", "1 2\n"));
  EXPECT_TRUE(claims("a.csv", ",0,1\n0,0.5,0.5\n"));
  EXPECT_FALSE(claims("a.npy", array_of<float>({}, {3, 1, 1}, {1, 2, 0})));
  EXPECT_FALSE(claims("a.npy", array_of<float>({}, {1, 1, 3}, {1, 2, 3})));
  EXPECT_FALSE(claims("a.csv", "time,x,y\n0,1,2\n"));
  EXPECT_FALSE(claims("a.txt", "lacI tetR\ntetR cI\n"));
  EXPECT_FALSE(claims("a.rle", "1 2\n"));
}

std::string complex_array(const std::vector<std::int64_t>& shape, const std::vector<std::complex<float>>& values) {
  return array_of({Kind::complex, 8}, shape, values);
}

TEST(NearestReader, FindsTheAxisOfTheCoordinates) {
  const auto expect_read = [](const std::string& bytes, const Samples& samples,
                              const std::vector<std::int64_t>& shape) {
    const Trajectory read = trajectory_in("a.npy", bytes);
    EXPECT_EQ(read.samples, samples);
    EXPECT_EQ(read.shape, shape);
  };
  const Samples wanted{{1, -2}, {3, 4}};
  expect_read(complex_array({3, 1, 2}, {1, 3, -2, 4, 0, 0}), wanted, {1, 2});
  expect_read(complex_array({3, 2}, {1, 3, -2, 4, 7, 7}), wanted, {2});
  expect_read(complex_array({2, 1, 3}, {1, -2, 0, 3, 4, 0}), wanted, {2, 1});
  expect_read(complex_array({2, 2}, {1, -2, 3, 4}), wanted, {2});
  expect_read(array_of<float>({}, {3, 2, 1}, {1, 3, -2, 4, 0, 1e-9F}), wanted, {2, 1});
  expect_read(array_of<float>({}, {3, 1, 2}, {1, 3, -2, 4, 0, 0}), wanted, {1, 2});

  // Three shots are not BART's three coordinates.
  const Samples three{{1, -2}, {3, 4}, {5, 0}};
  expect_read(complex_array({3, 1}, {{1, -2}, {3, 4}, {5, 0}}), three, {3, 1});
  expect_read(array_of<float>({}, {3, 1, 2}, {1, -2, 3, 4, 5, 0}), three, {3, 1});
  expect_read(array_of<float>({}, {3, 1, 3}, {1, -2, 0, 3, 4, 0, 5, 0, 0}), three, {3, 1});
  expect_read(complex_array({3}, {1, 2, 0}), {{1, 0}, {2, 0}, {0, 0}}, {3});
  EXPECT_THAT(reading("a.npy", complex_array({2, 1}, {1, 2})), refuses_with("move the first axis to the end"));
}

TEST(NearestReader, TakesAConstantKzAndRefusesAVaryingOne) {
  const Samples wanted{{1.5, -2}, {0.25, 4}};
  EXPECT_EQ(samples_in("a.csv", "kx,ky,kz\n1.5,-2,3\n0.25,4,3\n"), wanted);
  EXPECT_EQ(samples_in("a.csv", "z,kx,ky\n0,1.5,-2\n1,0.25,4\n"), wanted);
  for (const char* table :
       {"kx,ky,KZ (1/m)\n1,2,0\n3,4,1\n", "x y z\n1 2 0\n3 4 1\n", "0,1,2\n1.0,2.0,0.0\n3.0,4.0,1.0\n"})
    EXPECT_THAT(reading("a.csv", table), refuses_with("kz varies from 0 to 1, so the pattern is 3-D"));
  EXPECT_THAT(reading("a.npy", complex_array({3, 2}, {1, 3, -2, 4, 0, 1})), refuses_with("kz varies from 0 to 1"));
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {3, 1}, {1, 2, NAN})), refuses_with("sample 0 has a NaN"));
}

TEST(NearestReader, KnowsTheHeadersThatPandasWrites) {
  const Samples wanted{{1.5, -2}, {0.25, 4}};
  for (const char* table : {"0,1\n1.5,-2.0\n0.25,4.0\n", "0;1\r\n1,5;-2,0\r\n0,25;4,0\r\n",
                            ",0,1\n0,1.5,-2\n1,0.25,4\n", "\t0\t1\n0\t1.5\t-2.0\n1\t0.25\t4.0\n",
                            "0,1,2\n1.5,-2.0,0.0\n0.25,4.0,0.0\n", ",0,1,2\n0,1.5,-2.0,0.0\n1,0.25,4.0,0.0\n"}) {
    EXPECT_EQ(samples_in("a.csv", table), wanted) << table;
  }
  const Samples both{{0, 1}, {2, 3}};
  EXPECT_EQ(samples_in("a.csv", "0.0,1.0\n2.0,3.0\n"), both);
  EXPECT_EQ(samples_in("a.csv", "x,y\n0,1\n2,3\n"), both);
  EXPECT_THAT(samples_in("a.csv", "0,1\n"), ElementsAre(Sample{0, 1}));

  EXPECT_THAT(reading("a.csv", "0,1\n2,3\n"), refuses_with("give --header no or --header yes"));
  EXPECT_EQ(trajectory_in("a.csv", "0,1\n2,3\n", NumberedRow::sample).samples, both);
  EXPECT_EQ(trajectory_in("a.csv", "1,2\n0,1\n2,3\n", NumberedRow::header).samples, both);
}

}  // namespace
}  // namespace warpscope::test
